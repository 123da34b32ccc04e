package fernc.player;

import android.graphics.ImageFormat;
import android.graphics.Rect;
import android.media.Image;
import java.nio.ByteBuffer;

/** A part of a YUV_420_888 image as two unpadded textures, in buffers that are reused. */
final class Planes {
    /** Y. */
    final Samples luma = new Samples(1, 0);
    /** Cb and Cr, in pairs. */
    final Samples chroma = new Samples(2, 1);

    void take(Image image, Rect crop) {
        if (image.getFormat() != ImageFormat.YUV_420_888) {
            throw new IllegalArgumentException("found an image of format " + image.getFormat()
                    + ", expected YUV_420_888 (" + ImageFormat.YUV_420_888 + ")");
        }
        if (!fits(crop.left, crop.right, image.getWidth())
                || !fits(crop.top, crop.bottom, image.getHeight())) {
            throw new IllegalArgumentException("found a crop from (" + crop.left + ", " + crop.top
                    + ") to (" + crop.right + ", " + crop.bottom + "), expected a part of the "
                    + image.getWidth() + "x" + image.getHeight() + " image");
        }
        Image.Plane[] planes = image.getPlanes();
        luma.take(planes[0], "Y", crop, 0);
        chroma.take(planes[1], "U", crop, 0);
        chroma.take(planes[2], "V", crop, 1);
    }

    private static boolean fits(int start, int end, int side) {
        return start >= 0 && start < end && end <= side;
    }

    /** The texels of one texture. */
    static final class Samples {
        ByteBuffer texels = ByteBuffer.allocate(0);
        int width;
        int height;

        private final int channels;
        /** A pixel's coordinate, shifted right by this, is the coordinate of its sample. */
        private final int shift;
        private byte[] row = {};

        Samples(int channels, int shift) {
            this.channels = channels;
            this.shift = shift;
        }

        void take(Image.Plane plane, String name, Rect crop, int channel) {
            int across = pixelsPerTexel(crop.left, crop.right);
            int down = pixelsPerTexel(crop.top, crop.bottom);
            int first = crop.left >> shift;
            int last = (crop.right - 1) >> shift;
            check(plane, name, last, (crop.bottom - 1) >> shift);
            int pixelStride = plane.getPixelStride();
            int span = (last - first) * pixelStride + 1;
            resize((crop.right - crop.left) / across, (crop.bottom - crop.top) / down, span);
            ByteBuffer samples = plane.getBuffer();
            byte[] into = texels.array();
            int position = samples.position();
            for (int y = 0; y < height; y++) {
                int line = (crop.top + y * down) >> shift;
                samples.position(line * plane.getRowStride() + first * pixelStride);
                if (channels == 1 && pixelStride == 1) {
                    samples.get(into, y * width, width);
                    continue;
                }
                samples.get(row, 0, span);
                for (int x = 0; x < width; x++) {
                    int column = ((crop.left + x * across) >> shift) - first;
                    into[(y * width + x) * channels + channel] = row[column * pixelStride];
                }
            }
            samples.position(position);
        }

        /** A crop with an odd edge splits a chroma sample, so each pixel gets its own texel. */
        private int pixelsPerTexel(int start, int end) {
            return (start | end) % 2 == 0 ? 1 << shift : 1;
        }

        private void resize(int newWidth, int newHeight, int span) {
            width = newWidth;
            height = newHeight;
            if (texels.capacity() < channels * width * height) {
                texels = ByteBuffer.allocate(channels * width * height);
            }
            if (row.length < span) {
                row = new byte[span];
            }
        }

        private static void check(Image.Plane plane, String name, long lastColumn, long lastLine) {
            int pixelStride = plane.getPixelStride();
            int rowStride = plane.getRowStride();
            if (pixelStride < 1 || rowStride <= lastColumn * pixelStride) {
                throw new IllegalArgumentException("the " + name + " plane: found a pixel stride"
                        + " of " + pixelStride + " and a row stride of " + rowStride
                        + ", expected room for " + (lastColumn + 1) + " samples in a row");
            }
            long needed = lastLine * rowStride + lastColumn * pixelStride + 1;
            if (plane.getBuffer().limit() < needed) {
                throw new IllegalArgumentException("the " + name + " plane: found "
                        + plane.getBuffer().limit() + " bytes, expected at least " + needed);
            }
        }
    }
}
