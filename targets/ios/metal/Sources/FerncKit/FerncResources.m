#import "FerncResources.h"

#import "FerncPixelBuffers.h"
#import "FerncRenderer.h"
#include "failure.h"
#include "player.h"

static BOOL CheckTexture(id<MTLTexture> texture, id<MTLDevice> device, MTLTextureUsage usage,
                         fernc_error *failure) {
    if (texture.device != device || texture.textureType != MTLTextureType2D) {
        return FAIL(failure, ARGUMENT, "expected a 2D texture on the device of the player's queue");
    }
    MTLPixelFormat format = texture.pixelFormat;
    if (format != MTLPixelFormatRGBA8Unorm && format != MTLPixelFormatBGRA8Unorm &&
        !IsSRGB(format)) {
        return FAIL(failure, ARGUMENT,
                    "found pixel format %lu, expected rgba8Unorm, bgra8Unorm or their sRGB forms",
                    (unsigned long)format);
    }
    BOOL reads = usage == MTLTextureUsageShaderRead;
    if (reads && texture.framebufferOnly) {
        return FAIL(failure, ARGUMENT, "a drawable to read needs framebufferOnly off");
    }
    if (texture.storageMode == MTLStorageModeMemoryless) {
        return FAIL(failure, ARGUMENT, "a memoryless texture cannot keep a picture");
    }
    if (texture.usage == MTLTextureUsageUnknown || texture.usage & usage) return YES;
    return FAIL(failure, ARGUMENT, "the texture's usage lacks %s",
                reads ? "shaderRead" : "renderTarget");
}

@implementation FerncResources

@synthesize player = _player;

- (instancetype)initWithQueue:(id<MTLCommandQueue>)queue {
    if ((self = [super init])) _renderer = [[FerncRenderer alloc] initWithQueue:queue];
    return self;
}

- (BOOL)open:(NSData *)pack failure:(fernc_error *)failure {
    _player = fernc_open_on((__bridge void *)_renderer, pack.bytes, pack.length, failure);
    return _player != NULL;
}

- (id)enter {
    return nil;
}

- (void)leave:(id)__unused previous {
}

- (id<MTLTexture>)texture:(int)place {
    return place == NO_TEXTURE ? nil : [_renderer texture:(uint32_t)place];
}

- (BOOL)check:(id<MTLCommandBuffer>)commands failure:(fernc_error *)failure {
    if (!commands) return YES;
    if (commands.commandQueue != _renderer.queue) {
        return FAIL(failure, ARGUMENT, "the command buffer is not from the player's commandQueue");
    }
    if (!commands.retainedReferences) {
        return FAIL(failure, ARGUMENT, "the command buffer must retain its references");
    }
    return commands.status < MTLCommandBufferStatusCommitted ||
           FAIL(failure, ARGUMENT, "the command buffer is already committed");
}

/// Runs a frame from a source, and its chroma, if any. Retains `owners` until the GPU is done.
- (BOOL)process:(id<MTLTexture>)source
         chroma:(id<MTLTexture>)chroma
         owners:(NSArray *)owners
         import:(const char *)routine
       rotation:(int)rotation
         mirror:(BOOL)mirror
           into:(id<MTLCommandBuffer>)commands
        failure:(fernc_error *)failure {
    int width = (int)source.width, height = (int)source.height;
    if (![self check:commands failure:failure]) return NO;
    if (!fernc_start_frame(_player, width, height, rotation, mirror, failure)) return NO;
    [_renderer startFrameIn:commands];
    [_renderer lend:source as:_player->pack.source];
    [_renderer lend:chroma as:_player->pack.chroma];
    _player->from_camera = chroma != nil;
    BOOL done = fernc_play_frame(_player, routine, failure);
    if (owners) [_renderer keep:owners];
    fernc_renderer_end(_player->renderer);
    return done;
}

- (BOOL)processTexture:(id<MTLTexture>)texture
              rotation:(int)rotation
                mirror:(BOOL)mirror
                  into:(id<MTLCommandBuffer>)commands
               failure:(fernc_error *)failure {
    id<MTLDevice> device = _renderer.queue.device;
    if (!CheckTexture(texture, device, MTLTextureUsageShaderRead, failure)) return NO;
    return [self process:texture chroma:nil owners:nil import:"import_rgb"
                rotation:rotation mirror:mirror into:commands failure:failure];
}

- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
                      into:(id<MTLCommandBuffer>)commands
                   failure:(fernc_error *)failure {
    pixel_encoding encoding;
    if (!ReadEncoding(buffer, &encoding, failure)) return NO;
    BOOL planar = encoding.planar;
    const char *routine =
        planar ? fernc_nv12_import(encoding.bt709, encoding.fullRange) : "import_rgb";
    id<MTLDevice> device = _renderer.queue.device;
    if (!_cache && CVMetalTextureCacheCreate(kCFAllocatorDefault, NULL, device, NULL, &_cache)) {
        return FAIL(failure, DEVICE, "Core Video gives no texture cache");
    }
    CVMetalTextureCacheFlush(_cache, 0);

    // The camera may refill a buffer once its CVMetalTextures are released, even if their
    // MTLTextures are still held.
    NSMutableArray *owners = [NSMutableArray array];
    [owners addObject:(__bridge id)buffer];
    id<MTLTexture> planes[2] = {nil, nil};
    for (size_t i = 0; i < (planar ? 2 : 1); i++) {
        MTLPixelFormat format = i ? MTLPixelFormatRG8Unorm : MTLPixelFormatR8Unorm;
        CVMetalTextureRef plane = NULL;
        CVReturn status = CVMetalTextureCacheCreateTextureFromImage(
            kCFAllocatorDefault, _cache, buffer, NULL, planar ? format : MTLPixelFormatBGRA8Unorm,
            planar ? CVPixelBufferGetWidthOfPlane(buffer, i) : CVPixelBufferGetWidth(buffer),
            planar ? CVPixelBufferGetHeightOfPlane(buffer, i) : CVPixelBufferGetHeight(buffer), i,
            &plane);
        if (status) {
            return FAIL(failure, ARGUMENT,
                        "the buffer needs an IOSurface; create it with "
                        "kCVPixelBufferMetalCompatibilityKey (%d)", (int)status);
        }
        planes[i] = CVMetalTextureGetTexture(plane);
        [owners addObject:(__bridge id)plane];
        CFRelease(plane);
    }
    return [self process:planes[0] chroma:planes[1] owners:owners import:routine
                rotation:rotation mirror:mirror into:commands failure:failure];
}

- (BOOL)show:(const char *)cutout
          on:(id<MTLTexture>)target
        into:(id<MTLCommandBuffer>)commands
     failure:(fernc_error *)failure {
    if (![self check:commands failure:failure] ||
        !CheckTexture(target, _renderer.queue.device, MTLTextureUsageRenderTarget, failure)) {
        return NO;
    }
    [_renderer encodeInto:commands];
    [_renderer lend:target as:_player->pack.screen];
    if (cutout) [_renderer lend:[self texture:fernc_last_matte(_player)] as:_player->pack.source];
    BOOL done =
        cutout ? fernc_play(_player, cutout, failure) : fernc_play_overlay(_player, failure);
    fernc_renderer_end(_player->renderer);
    return done;
}

- (void)pause {
    fernc_pause(_player);
}

- (void)resume {
    _player->paused = false;
}

/// Metal's objects may be freed in the background, and command buffers retain those in use.
- (void)disposeWhilePaused:(BOOL)__unused paused {
    fernc_release(_player);
    _player = NULL;
    _renderer = nil;
    if (_cache) CFRelease(_cache);
    _cache = NULL;
}

@end
