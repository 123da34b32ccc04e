// unet.py's network in TensorFlow.js, with its fused operations.
/* global tf */
import { loadScript } from "./frames.js";

function convolution({ inputs, outputs, side, stride, depthwise, relu }) {
  const filter = tf.randomNormal([side, side, inputs, depthwise ? 1 : outputs], 0, 0.2);
  const settings = { filter, bias: tf.randomNormal([outputs]), strides: stride, pad: "same" };
  const run = depthwise ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
  return (x) => run({ x, ...settings, activation: relu ? "relu" : "linear" });
}

export async function frameMs(parts, width, height) {
  if (!globalThis.tf) await loadScript("tf.js");
  if (!(await tf.setBackend("webgl"))) throw new Error("TensorFlow.js found no WebGL");
  const [shallow, deep, head] = parts.map((layers) => {
    const steps = layers.map(convolution);
    return (x) => steps.reduce((value, step) => step(value), x);
  });
  const enlarged = (x, like) => tf.image.resizeBilinear(x, like.shape.slice(1, 3), false, true);
  const image = tf.randomNormal([1, height, width, 3]);
  const times = Array.from({ length: 6 }, () => {
    const start = performance.now();
    tf.tidy(() => {
      const features = shallow(image);
      const scores = enlarged(head(features.add(enlarged(deep(features), features))), image);
      // Reading one value waits for them all.
      scores.slice([0, 0, 0, 0], [1, 1, 1, 1]).dataSync();
    });
    return performance.now() - start;
  });
  image.dispose();
  return times.slice(1).sort((a, b) => a - b)[2];
}
