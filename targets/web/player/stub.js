// Checks that a pack agrees with a generated class's constants. It may have further classes.
import { FerncError } from "./error.js";

/** `stub` has the class's `name`, and the `kind`, `classes` and `descriptor` that it was made for. */
export function checkSuits(pack, { name, kind, classes, descriptor }) {
  const refuse = (found, own) => {
    throw new FerncError("pack", `the pack does not suit ${name}: ${found}, and ${name} has ${own}`);
  };
  if (pack.kind !== kind) refuse(`its kind is ${pack.kind}`, kind);
  const [rows, ownRows] = [rowOf(pack.descriptor), rowOf(descriptor)];
  if (rows !== ownRows) refuse(`its rows are ${rows}`, ownRows);
  const noun = pack.views.length ? "target" : "class";
  classes.forEach((own, at) => {
    const found = pack.classes[at];
    if (found === undefined) refuse(`it has no ${noun} ${at}`, `"${own}"`);
    if (found !== own) refuse(`its ${noun} ${at} is "${found}"`, `"${own}"`);
  });
}

function rowOf(descriptor) {
  return `${descriptor?.length ?? 0} ${descriptor?.binary ? "bytes" : "floats"}`;
}
