// Which pixel buffers a player takes, and how their colours are stored.
#import <CoreVideo/CoreVideo.h>
#import <Foundation/Foundation.h>

#include <stdio.h>

#include "fernc_core.h"

typedef struct {
    BOOL planar, fullRange, bt709;  // a planar buffer is NV12, and any other is BGRA
} pixel_encoding;

static inline BOOL RefuseBuffer(fernc_error *failure, const char *reason, long number) {
    failure->code = FERNC_ERROR_ARGUMENT;
    snprintf(failure->message, sizeof failure->message, "%s (%ld)", reason, number);
    return NO;
}

/// NV12 that has no matrix attached is taken to be BT.601.
static inline BOOL ReadEncoding(CVPixelBufferRef buffer, pixel_encoding *encoding,
                                fernc_error *failure) {
    OSType type = CVPixelBufferGetPixelFormatType(buffer);
    BOOL fullRange = type == kCVPixelFormatType_420YpCbCr8BiPlanarFullRange;
    BOOL planar = fullRange || type == kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange;
    *encoding = (pixel_encoding){planar, fullRange, NO};
    if (type == kCVPixelFormatType_32BGRA) return YES;
    if (!planar) return RefuseBuffer(failure, "the pixel format is neither BGRA nor NV12", type);

    CFTypeRef matrix = CVBufferCopyAttachment(buffer, kCVImageBufferYCbCrMatrixKey, NULL);
    if (!matrix) return YES;
    BOOL bt601 = CFEqual(matrix, kCVImageBufferYCbCrMatrix_ITU_R_601_4);
    encoding->bt709 = CFEqual(matrix, kCVImageBufferYCbCrMatrix_ITU_R_709_2);
    CFRelease(matrix);
    const char *reason = "the buffer's YCbCr matrix is neither BT.601 nor BT.709, so ask for BGRA "
                         "instead of this pixel format";
    return bt601 || encoding->bt709 || RefuseBuffer(failure, reason, type);
}
