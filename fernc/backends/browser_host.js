// Uses the web host's own Detector or Describer as an app does, for browser.js.

/** `part` is "detector" or "describer". A bundle has only the module of its own kind. */
export async function openPart(part, Player, options) {
  const module = await import(`./web/${part}.js`);
  return module[`${part}On`](Player).open(options);
}

/** The frames lie one after another, as RGB. */
export async function track(detector, pixels, sizes) {
  const seen = [];
  let end = 0;
  for (const [width, height] of sizes) {
    const start = end;
    end += 3 * width * height;
    detector.process({ data: pixels.subarray(start, end), width, height });
    const found = await detector.detect();
    seen.push(found.map(({ index, id, inliers, corners }) => [index, id, inliers, [...corners]]));
  }
  return seen;
}

/** An input for `process` that is already on the player's GPU. */
export function resident({ gl, device }, rgba, width, height) {
  const texture = gl ? glTexture(gl, rgba, width, height) : gpuTexture(device, rgba, width, height);
  return { texture, width, height };
}

function glTexture(gl, rgba, width, height) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

function gpuTexture(device, rgba, width, height) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [width, height], format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, rgba, { bytesPerRow: 4 * width }, [width, height]);
  return texture;
}
