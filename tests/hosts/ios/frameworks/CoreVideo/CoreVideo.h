#import <Metal/Metal.h>
#import <OpenGLES/EAGL.h>
#import <OpenGLES/gltypes.h>

typedef const void *CFTypeRef;
typedef const struct __CFString *CFStringRef;
typedef const struct __CFAllocator *CFAllocatorRef;
typedef const struct __CFDictionary *CFDictionaryRef;
typedef uint32_t OSType;
extern const CFAllocatorRef kCFAllocatorDefault;
CFTypeRef CFRetain(CFTypeRef object);
void CFRelease(CFTypeRef object);
unsigned char CFEqual(CFTypeRef first, CFTypeRef second);

typedef int32_t CVReturn;
typedef struct __attribute__((objc_bridge(id))) __CVBuffer *CVBufferRef;
typedef CVBufferRef CVImageBufferRef, CVPixelBufferRef, CVOpenGLESTextureRef, CVMetalTextureRef;
typedef struct __CVMetalTextureCache *CVMetalTextureCacheRef;
typedef struct __CVOpenGLESTextureCache *CVOpenGLESTextureCacheRef;

enum {
    kCVReturnSuccess = 0,
    kCVReturnPixelBufferNotOpenGLCompatible = -6683,
    kCVReturnPixelBufferNotMetalCompatible = -6684,
};
enum {
    kCVPixelFormatType_32BGRA = 0x42475241,                        // BGRA
    kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange = 0x34323076,  // 420v
    kCVPixelFormatType_420YpCbCr8BiPlanarFullRange = 0x34323066,   // 420f
};
extern const CFStringRef kCVPixelBufferPixelFormatTypeKey, kCVImageBufferYCbCrMatrixKey;
extern const CFStringRef kCVImageBufferYCbCrMatrix_ITU_R_709_2;
extern const CFStringRef kCVImageBufferYCbCrMatrix_ITU_R_601_4;

OSType CVPixelBufferGetPixelFormatType(CVPixelBufferRef buffer);
size_t CVPixelBufferGetWidth(CVPixelBufferRef buffer);
size_t CVPixelBufferGetHeight(CVPixelBufferRef buffer);
CVReturn CVOpenGLESTextureCacheCreate(CFAllocatorRef allocator, CFDictionaryRef cacheAttributes,
                                      EAGLContext *context, CFDictionaryRef textureAttributes,
                                      CVOpenGLESTextureCacheRef *cache);
CVReturn CVOpenGLESTextureCacheCreateTextureFromImage(
    CFAllocatorRef allocator, CVOpenGLESTextureCacheRef cache, CVImageBufferRef image,
    CFDictionaryRef attributes, GLenum target, GLint internalFormat, GLsizei width, GLsizei height,
    GLenum format, GLenum type, size_t plane, CVOpenGLESTextureRef *texture);
void CVOpenGLESTextureCacheFlush(CVOpenGLESTextureCacheRef cache, uint64_t options);
GLuint CVOpenGLESTextureGetName(CVOpenGLESTextureRef texture);

CFTypeRef CVBufferCopyAttachment(CVBufferRef buffer, CFStringRef key, uint32_t *mode);
size_t CVPixelBufferGetWidthOfPlane(CVPixelBufferRef buffer, size_t plane);
size_t CVPixelBufferGetHeightOfPlane(CVPixelBufferRef buffer, size_t plane);
CVReturn CVMetalTextureCacheCreate(CFAllocatorRef allocator, CFDictionaryRef cacheAttributes,
                                   id<MTLDevice> device, CFDictionaryRef textureAttributes,
                                   CVMetalTextureCacheRef *cache);
CVReturn CVMetalTextureCacheCreateTextureFromImage(
    CFAllocatorRef allocator, CVMetalTextureCacheRef cache, CVImageBufferRef image,
    CFDictionaryRef attributes, MTLPixelFormat format, size_t width, size_t height, size_t plane,
    CVMetalTextureRef *texture);
void CVMetalTextureCacheFlush(CVMetalTextureCacheRef cache, uint64_t options);
id<MTLTexture> CVMetalTextureGetTexture(CVMetalTextureRef texture);
