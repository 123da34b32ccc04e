// An app that the tests steer. Each line of its input is a method of App, then its arguments, with
// tabs between. It answers with one line, after any calls that the shim notes. Pictures come in the
// file `in`, and go to `out`.
#include <GLES2/gl2.h>
#import <UIKit/UIKit.h>
#include <pthread.h>

#import "app.h"
#include "app_state.h"
#include "shim.h"
#import "stand_ins.h"

NSString *ResourceFolder;
RandomModel *model;
NSError *error;

static EAGLContext *context;
static RandomModel *models[2];
static NSArray *arguments;
static GLuint appTexture;
static bool es3;
static pthread_t camera;
static _Atomic int delivered, refused;
static _Atomic bool delivering;

NSString *Word(int place) { return [arguments objectAtIndex:place]; }
static int Number(int place) { return [Word(place) intValue]; }

/// On the heap and of the exact size, so that AddressSanitizer sees a read past its end.
NSData *Input(void) {
    NSData *file = [NSData dataWithContentsOfFile:@"in"];
    if (!file.length) return file;
    return [NSData dataWithBytesNoCopy:memcpy(malloc(file.length), file.bytes, file.length)
                                length:file.length];
}

void PrintHex(NSString *text) {
    NSData *data = [text dataUsingEncoding:NSUTF8StringEncoding];
    for (NSUInteger i = 0; i < data.length; i++) printf("%02x", ((uint8_t *)data.bytes)[i]);
    printf(",");
}

static GLuint NewTexture(int width, int height, const void *rgba) {
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return name;
}

/// Calls `draw` with the texture as the framebuffer, then writes it out.
static void Capture(GLuint texture, int width, int height, void (*draw)(void)) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    if (draw) draw();
    NSMutableData *out = [NSMutableData dataWithLength:4 * width * height];
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, out.mutableBytes);
    [out writeToFile:@"out" atomically:NO];
    glDeleteFramebuffers(1, &framebuffer);
}

static void DrawOverlay(void) {
    glViewport(Number(1), Number(1), Number(2) * model.width, Number(2) * model.height);
    [model drawOverlayAndReturnError:&error];
}

static void *Deliver(void *player) {
    GSRegisterCurrentThread();
    while (delivering) {
        @autoreleasepool {
            PixelBuffer *buffer = [[PixelBuffer new] autorelease];
            buffer->type = kCVPixelFormatType_32BGRA;
            buffer->width = buffer->height = 2;
            buffer->stride = 8;
            buffer->bytes = [NSMutableData dataWithLength:16];
            CVPixelBufferRef frame = (CVPixelBufferRef)buffer;
            if ([(id)player processPixelBuffer:frame rotation:0 mirror:NO error:NULL]) {
                delivered++;
            } else {
                refused++;
            }
        }
        usleep(200);
    }
    GSUnregisterCurrentThread();
    return NULL;
}

static void Post(NSString *name) {
    [[NSNotificationCenter defaultCenter] postNotificationName:name object:nil];
}

@implementation App

- (void)context {
    es3 = Number(1) == 3;
    context = [[EAGLContext alloc] initWithAPI:Number(1)];
    [EAGLContext setCurrentContext:context];
    printf("%s", glGetString(GL_VERSION));
}

- (void)open {
    ResourceFolder = Word(2);
    model = models[Number(3)] = [[NSClassFromString(Word(1)) alloc] initWithContext:context
                                                                              error:&error];
}

- (void)describe {
    PrintHex([[model class] modelName]);
    PrintHex(model.name);
    for (NSString *name in model.classes) PrintHex(name);
}

- (void)bytes {
    [model processBytes:Input() format:Number(1) width:Number(2) height:Number(3) stride:Number(4)
               rotation:Number(5) mirror:Number(6) error:&error];
}

- (void)buffer {
    PixelBuffer *buffer = [[PixelBuffer new] autorelease];
    buffer->type = Number(1);
    buffer->width = Number(2);
    buffer->height = Number(3);
    buffer->stride = Number(4);
    buffer->bytes = buffer->stride ? Input() : nil;
    buffer->matrix = Word(5).length ? Word(5) : nil;
    [model processPixelBuffer:(CVPixelBufferRef)buffer rotation:Number(6) mirror:Number(7)
                        error:&error];
}

- (void)texture {
    [model processTexture:appTexture width:Number(1) height:Number(2) rotation:Number(3)
                   mirror:Number(4) error:&error];
}

- (void)read {
    int channels = Number(1), pixels = model.resultWidth * model.resultHeight;
    NSMutableData *out = [NSMutableData dataWithLength:channels * pixels];
    NSUInteger capacity = out.length - Number(2);
    if (channels == 4) [model readInto:out.mutableBytes capacity:capacity error:&error];
    else [model readLabelsInto:out.mutableBytes capacity:capacity error:&error];
    [out writeToFile:@"out" atomically:NO];
}

- (void)resultTexture {
    Capture(model.resultTexture, model.resultWidth, model.resultHeight, NULL);
}

- (void)readMatte {
    NSMutableData *out = [NSMutableData dataWithLength:model.width * model.height];
    [model readMatteInto:out.mutableBytes capacity:out.length error:&error];
    [out writeToFile:@"out" atomically:NO];
}

- (void)overlay {
    int width = Number(2) * model.width + 2 * Number(1);
    int height = Number(2) * model.height + 2 * Number(1);
    NSData *zeros = [NSMutableData dataWithLength:4 * width * height];
    GLuint screen = NewTexture(width, height, zeros.bytes);
    Capture(screen, width, height, DrawOverlay);
    glDeleteTextures(1, &screen);
}

- (void)time {
    printf("%f", [model timeFrameWithWidth:Number(1) height:Number(2) error:&error].doubleValue);
}

- (void)startCamera {
    delivering = true;
    pthread_create(&camera, NULL, Deliver, model);
}

- (void)awaitFrames {
    _Atomic int *count = Number(1) ? &delivered : &refused;
    for (int wanted = *count + 5; *count < wanted;) usleep(200);
}

- (void)stopCamera {
    delivering = false;
    pthread_join(camera, NULL);
}

- (void)choose { model = models[Number(1)]; }
- (void)smoothing { model.smoothing = [Word(1) doubleValue]; }
- (void)setMatteClass { [model setMatteClass:Number(1) error:&error]; }
- (void)matteClass { printf("%d", model.matteClass); }
- (void)hasMatte { printf("%d", model.matteTexture != 0); }
- (void)matteTexture { Capture(model.matteTexture, model.width, model.height, NULL); }
- (void)size { printf("%ld %ld", (long)model.width, (long)model.height); }
- (void)resultSize { printf("%ld %ld", (long)model.resultWidth, (long)model.resultHeight); }
- (void)upload { appTexture = NewTexture(Number(1), Number(2), Input().bytes); }
- (void)drawOverlay { [model drawOverlayAndReturnError:&error]; }
- (void)selfTest { [model selfTestAndReturnError:&error]; }
- (void)pause { [model pause]; }
- (void)resume { [model resume]; }
- (void)releaseResources { [model releaseResources]; }
- (void)free { [model release]; }
- (void)resignActive { Post(UIApplicationWillResignActiveNotification); }
- (void)becomeActive { Post(UIApplicationDidBecomeActiveNotification); }
- (void)current { [EAGLContext setCurrentContext:Number(1) ? context : nil]; }
- (void)disturb { disturb_state(es3); }
- (void)state { print_state(es3); }
- (void)objects { print_object_count(); }
- (void)fake { shim_fake(Number(1), Number(2)); }
- (void)trace { shim_tracing = Number(1); }
- (void)glError { printf("%u", glGetError()); }

@end

int main(void) {
    App *app = [App new];
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        @autoreleasepool {
            line[strcspn(line, "\n")] = 0;
            arguments = [[NSString stringWithUTF8String:line] componentsSeparatedByString:@"\t"];
            error = nil;
            [app performSelector:NSSelectorFromString(Word(0))];
            if (error) printf("!%ld ", (long)error.code);
            if (error) PrintHex(error.localizedDescription);
            printf("\n");
            fflush(stdout);
        }
    }
}
