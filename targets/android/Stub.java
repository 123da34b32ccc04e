package fernc.player;

/** Checks that a pack agrees with a generated class's constants. */
final class Stub {
    private final String name;
    private final String kind;
    private final String[] classes;
    private final String row;

    /** A row's length is 0 unless the model describes keypoints. */
    Stub(String name, String kind, int rowLength, boolean isBinary, String... classes) {
        this.name = name;
        this.kind = kind;
        this.classes = classes;
        row = row(rowLength, isBinary);
    }

    /** Returns the pack if it suits. It may have further classes. */
    Pack check(Pack pack) {
        if (!pack.kind.equals(kind)) {
            throw unsuitable("its kind is " + pack.kind, kind);
        }
        String itsRow = row(pack.descriptor.length, pack.descriptor.isBinary);
        if (!itsRow.equals(row)) {
            throw unsuitable("its rows are " + itsRow, row);
        }
        String noun = pack.views.isEmpty() ? "class " : "target ";
        for (int i = 0; i < classes.length; i++) {
            if (i == pack.classes.size()) {
                throw unsuitable("it has no " + noun + i, quoted(classes[i]));
            }
            if (!pack.classes.get(i).equals(classes[i])) {
                throw unsuitable("its " + noun + i + " is " + quoted(pack.classes.get(i)),
                        quoted(classes[i]));
            }
        }
        return pack;
    }

    private FerncException unsuitable(String found, String expected) {
        return new FerncException("the pack does not suit " + name + ": " + found + ", and " + name
                + " has " + expected);
    }

    private static String row(int length, boolean isBinary) {
        return length + (isBinary ? " bytes" : " floats");
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }
}
