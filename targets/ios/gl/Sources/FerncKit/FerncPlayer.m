#import "FerncPlayer.h"

#import <UIKit/UIKit.h>

#import "FerncBridge.h"

// In a thread's dictionary, the context whose lock its `performInContext:` holds. Every model's
// package has the same key.
static NSString *const HeldContext = @"fernc held context";

@implementation FerncPlayer

- (instancetype)initWithPack:(NSData *)pack context:(EAGLContext *)context error:(NSError **)error {
    if (!(self = [super init])) return nil;
    FerncResources *resources = [[FerncResources alloc] init];
    resources.context = _context = context;
    if (![self open:pack with:resources error:error]) return nil;
    [self pauseOn:UIApplicationWillResignActiveNotification
         resumeOn:UIApplicationDidBecomeActiveNotification];
    return self;
}

/// The context's lock guards all of its players. A call first takes the player's own lock, because
/// an app with one model may guard its GL work with `@synchronized(player)`. A thread that already
/// holds the context's lock skips the player's, since taking them in that order could deadlock.
- (lock_pair)locks {
    id held = [NSThread.currentThread.threadDictionary objectForKey:HeldContext];
    return (lock_pair){held == _context ? nil : self, _context};
}

- (BOOL)run:(void(NS_NOESCAPE ^)(void))work error:(NSError **)error {
    RETURN_FROM_GPU((work(), YES))
}

- (BOOL)performInContext:(void(NS_NOESCAPE ^)(void))work error:(NSError **)error {
    HOLD_LOCKS;
    NSMutableDictionary *marks = NSThread.currentThread.threadDictionary;
    id outer = [marks objectForKey:HeldContext];
    [marks setObject:_context forKey:HeldContext];
    BOOL done = [self run:work error:error];
    if (outer) [marks setObject:outer forKey:HeldContext];
    else [marks removeObjectForKey:HeldContext];
    return done;
}

- (GLuint)matteTexture {
    HOLD_LOCKS;
    return _resources.player ? fernc_matte_texture(_resources.player) : 0;
}

- (GLuint)resultTexture {
    HOLD_LOCKS;
    fernc_player *player = _resources.player;
    if (!player) return 0;
    if (self.paused) return fernc_result_texture(player);
    // A detector may still have to draw it.
    EAGLContext *previous = [_resources enter];
    GLuint name = fernc_result_texture(player);
    [_resources leave:previous];
    return name;
}

- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
                     error:(NSError **)error {
    RETURN_FROM_GPU([_resources process:buffer rotation:rotation mirror:mirror failure:&failure])
}

- (BOOL)processTexture:(GLuint)texture
                 width:(int)width
                height:(int)height
              rotation:(int)rotation
                mirror:(BOOL)mirror
                 error:(NSError **)error {
    RETURN_FROM_GPU(
        fernc_process_texture(player, texture, width, height, rotation, mirror, &failure))
}

- (BOOL)drawOverlayAndReturnError:(NSError **)error {
    RETURN_FROM_GPU(fernc_draw_overlay(player, &failure))
}

@end
