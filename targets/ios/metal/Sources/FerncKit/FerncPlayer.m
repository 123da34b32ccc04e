#import "FerncPlayer.h"

#include <TargetConditionals.h>

// A Mac lets an app use the GPU in the background.
#if TARGET_OS_IPHONE && !TARGET_OS_MACCATALYST
#define PAUSES_IN_BACKGROUND
#import <UIKit/UIKit.h>
#endif

#import "FerncBridge.h"
#include "extension.h"
#include "player.h"

@implementation FerncPlayer

@synthesize commandQueue = _commandQueue;

- (instancetype)initWithPack:(NSData *)pack
                commandQueue:(id<MTLCommandQueue>)queue
                       error:(NSError **)error {
    if (!(self = [super init])) return nil;
    _commandQueue = queue ? queue : [MTLCreateSystemDefaultDevice() newCommandQueue];
    if (!_commandQueue) {
        Fail(error, FerncErrorDevice, "there is no Metal device");
        return nil;
    }
#ifdef PAUSES_IN_BACKGROUND
    // This comes first, because the app may enter the background while the shaders compile.
    [self pauseOn:UIApplicationDidEnterBackgroundNotification
         resumeOn:UIApplicationDidBecomeActiveNotification];
#endif
    FerncResources *resources = [[FerncResources alloc] initWithQueue:_commandQueue];
    return [self open:pack with:resources error:error] ? self : nil;
}

- (id<MTLTexture>)resultTexture {
    HOLD_LOCKS;
    return _resources.player ? [_resources texture:fernc_share_result(_resources.player)] : nil;
}

- (id<MTLTexture>)matteTexture {
    HOLD_LOCKS;
    return _resources.player ? [_resources texture:fernc_last_matte(_resources.player)] : nil;
}

- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
             commandBuffer:(id<MTLCommandBuffer>)commands
                     error:(NSError **)error {
    RETURN_FROM_GPU([_resources processPixelBuffer:buffer
                                          rotation:rotation
                                            mirror:mirror
                                              into:commands
                                           failure:&failure])
}

- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
                     error:(NSError **)error {
    return [self processPixelBuffer:buffer
                           rotation:rotation
                             mirror:mirror
                      commandBuffer:nil
                              error:error];
}

- (BOOL)processTexture:(id<MTLTexture>)texture
              rotation:(int)rotation
                mirror:(BOOL)mirror
         commandBuffer:(id<MTLCommandBuffer>)commands
                 error:(NSError **)error {
    RETURN_FROM_GPU([_resources processTexture:texture
                                      rotation:rotation
                                        mirror:mirror
                                          into:commands
                                       failure:&failure])
}

- (BOOL)drawOverlayTo:(id<MTLTexture>)target
        commandBuffer:(id<MTLCommandBuffer>)commands
                error:(NSError **)error {
    RETURN_FROM_GPU(fernc_check_frame(player, &failure) &&
                    [_resources show:NULL on:target into:commands failure:&failure])
}

- (BOOL)drawCutoutTo:(id<MTLTexture>)target
            inverted:(BOOL)inverted
       commandBuffer:(id<MTLCommandBuffer>)commands
               error:(NSError **)error {
    const char *routine = inverted ? "inverted_cutout" : "cutout";
    RETURN_FROM_GPU(fernc_check_matte(player, &failure) &&
                    [_resources show:routine on:target into:commands failure:&failure])
}

@end
