// What both players take from Core Video and UIKit. Core Foundation's objects are Objective-C ones.
#import "pixel_buffer.h"

NSString *const UIApplicationDidEnterBackgroundNotification = @"did enter background";
NSString *const UIApplicationWillResignActiveNotification = @"will resign active";
NSString *const UIApplicationDidBecomeActiveNotification = @"did become active";
const CFAllocatorRef kCFAllocatorDefault = NULL;
const CFStringRef kCVImageBufferYCbCrMatrixKey = (CFStringRef)@"CVImageBufferYCbCrMatrix";
const CFStringRef kCVImageBufferYCbCrMatrix_ITU_R_709_2 = (CFStringRef)@"ITU_R_709_2";
const CFStringRef kCVImageBufferYCbCrMatrix_ITU_R_601_4 = (CFStringRef)@"ITU_R_601_4";

@implementation PixelBuffer
@end

CFTypeRef CFRetain(CFTypeRef object) { return [(id)object retain]; }
void CFRelease(CFTypeRef object) { [(id)object release]; }
unsigned char CFEqual(CFTypeRef first, CFTypeRef second) { return [(id)first isEqual:(id)second]; }

OSType CVPixelBufferGetPixelFormatType(CVPixelBufferRef it) { return ((PixelBuffer *)it)->type; }
size_t CVPixelBufferGetWidth(CVPixelBufferRef it) { return ((PixelBuffer *)it)->width; }
size_t CVPixelBufferGetHeight(CVPixelBufferRef it) { return ((PixelBuffer *)it)->height; }

size_t CVPixelBufferGetWidthOfPlane(CVPixelBufferRef it, size_t plane) {
    return (CVPixelBufferGetWidth(it) + plane) >> plane;
}

size_t CVPixelBufferGetHeightOfPlane(CVPixelBufferRef it, size_t plane) {
    return (CVPixelBufferGetHeight(it) + plane) >> plane;
}

CFTypeRef CVBufferCopyAttachment(CVBufferRef buffer, CFStringRef key, uint32_t *mode) {
    return key == kCVImageBufferYCbCrMatrixKey ? CFRetain(((PixelBuffer *)buffer)->matrix) : NULL;
}
