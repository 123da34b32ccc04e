#import <CoreVideo/CoreVideo.h>
#import <Metal/Metal.h>

#include "fernc_player.h"

@class FerncRenderer;

/// Checks the app's pictures and command buffers, and lends them to the renderer for one call.
@interface FerncResources : NSObject {
  @private
    FerncRenderer *_renderer;
    fernc_player *_player;
    CVMetalTextureCacheRef _cache;
}

@property(nonatomic, readonly) fernc_player *player;

- (instancetype)initWithQueue:(id<MTLCommandQueue>)queue;
- (BOOL)open:(NSData *)pack failure:(fernc_error *)failure;

/// These surround every call that uses the GPU. They do nothing, as Metal has no current context.
- (id)enter;
- (void)leave:(id)previous;

/// `place` is a texture's index in the pack. NO_TEXTURE gives nil.
- (id<MTLTexture>)texture:(int)place;

- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
                      into:(id<MTLCommandBuffer>)commands
                   failure:(fernc_error *)failure;

- (BOOL)processTexture:(id<MTLTexture>)texture
              rotation:(int)rotation
                mirror:(BOOL)mirror
                  into:(id<MTLCommandBuffer>)commands
               failure:(fernc_error *)failure;

/// Draws the cutout whose routine is named, or the overlay if `cutout` is NULL.
- (BOOL)show:(const char *)cutout
          on:(id<MTLTexture>)target
        into:(id<MTLCommandBuffer>)commands
     failure:(fernc_error *)failure;

- (void)pause;
- (void)resume;
- (void)disposeWhilePaused:(BOOL)paused;

@end
