#import <CoreVideo/CoreVideo.h>
#import <Foundation/Foundation.h>
#import <OpenGLES/EAGL.h>
#import <OpenGLES/gltypes.h>

NS_ASSUME_NONNULL_BEGIN

extern NSErrorDomain const FerncErrorDomain;

typedef NS_ERROR_ENUM(FerncErrorDomain, FerncError) {
    FerncErrorPack = 1,  ///< Missing, truncated, damaged, or of a later version.
    FerncErrorDevice,    ///< A limit falls short, or the driver refuses a pass.
    FerncErrorArgument,
    FerncErrorPaused,
    FerncErrorNoResult,  ///< No frame has been processed, or it made no matte.
    FerncErrorSelfTest,
    FerncErrorMemory,
    FerncErrorReleased,
};

typedef NS_ENUM(NSInteger, FerncFormat) {
    FerncFormatRGBA NS_SWIFT_NAME(rgba),
    FerncFormatBGRA NS_SWIFT_NAME(bgra),
    FerncFormatRGB NS_SWIFT_NAME(rgb),
    FerncFormatLuma NS_SWIFT_NAME(luma),
};

/// The matte class with which frames make no matte.
static const int FerncNoMatte = -1;

@class FerncResources;

/// Plays a pack in the app's OpenGL ES 2.0 or 3.0 context. Row 0 of every picture is the top.
///
/// Any thread may call it. Each call holds `@synchronized` on the player, makes the context
/// current, and puts back the thread's context and the GL state.
@interface FerncPlayer : NSObject {
  @package
    FerncResources *_resources;
  @private
    NSString *_name;
    NSArray<NSString *> *_classes;
    BOOL _pausedByApp, _inactive;
}

@property(readonly) NSString *name;
@property(readonly) NSArray<NSString *> *classes;

/// The weight of earlier frames, from 0 to 1.
@property double smoothing;

/// The last frame's size once turned, and its result: an RGBA texture, which for a texture model is
/// of that size too, with the label in red. All are 0 until there is a result.
@property(readonly) NSInteger width;
@property(readonly) NSInteger height;
@property(readonly) GLuint resultTexture;
@property(readonly) NSInteger resultWidth;
@property(readonly) NSInteger resultHeight;

/// The label of the class whose matte the next frames make. At first it is FerncNoMatte.
@property(readonly) int matteClass;

/// That class's coverage in all four channels, at the frame's size. It is 0 unless the last frame
/// made a matte.
@property(readonly) GLuint matteTexture;

/// True after `pause`, and while the app is not active.
@property(readonly, getter=isPaused) BOOL paused;

- (instancetype)init NS_UNAVAILABLE;

/// Checks the device and links the passes of a frame, so the app must be in the foreground.
- (nullable instancetype)initWithPack:(NSData *)pack
                              context:(EAGLContext *)context
                                error:(NSError **)error NS_DESIGNATED_INITIALIZER;

/// Takes a label or FerncNoMatte, even while paused.
- (BOOL)setMatteClass:(int)label error:(NSError **)error NS_SWIFT_NAME(setMatteClass(_:));

/// Takes BGRA or NV12 that is backed by an IOSurface, as a camera's is. The picture is turned
/// clockwise by `rotation` (0, 90, 180 or 270), then mirrored left to right.
- (BOOL)processPixelBuffer:(CVPixelBufferRef)buffer
                  rotation:(int)rotation
                    mirror:(BOOL)mirror
                     error:(NSError **)error NS_SWIFT_NAME(process(_:rotation:mirror:));

- (BOOL)processTexture:(GLuint)texture
                 width:(int)width
                height:(int)height
              rotation:(int)rotation
                mirror:(BOOL)mirror
                 error:(NSError **)error
    NS_SWIFT_NAME(process(texture:width:height:rotation:mirror:));

/// Rows start `stride` bytes apart. The last one needs no padding.
- (BOOL)processBytes:(NSData *)bytes
              format:(FerncFormat)format
               width:(int)width
              height:(int)height
              stride:(NSUInteger)stride
            rotation:(int)rotation
              mirror:(BOOL)mirror
               error:(NSError **)error
    NS_SWIFT_NAME(process(bytes:format:width:height:stride:rotation:mirror:));

/// Waits for the GPU, and fills four bytes for each pixel of the result.
- (BOOL)readInto:(uint8_t *)rgba
        capacity:(NSUInteger)capacity
           error:(NSError **)error NS_SWIFT_NAME(read(into:capacity:));

/// Waits for the GPU, and fills one byte for each pixel of the result.
- (BOOL)readLabelsInto:(uint8_t *)labels
              capacity:(NSUInteger)capacity
                 error:(NSError **)error NS_SWIFT_NAME(readLabels(into:capacity:));

/// Waits for the GPU, and fills one byte of coverage, from 0 to 255, for each pixel of the frame.
- (BOOL)readMatteInto:(uint8_t *)matte
             capacity:(NSUInteger)capacity
                error:(NSError **)error NS_SWIFT_NAME(readMatte(into:capacity:));

/// Draws the picture over the bound framebuffer's viewport. A texture model tints it by class.
- (BOOL)drawOverlayAndReturnError:(NSError **)error;

/// Fails unless this device gives the reference's bytes for the goldens. Discards the last result.
- (BOOL)selfTestAndReturnError:(NSError **)error;

/// The median milliseconds of a frame. Discards the last result.
- (nullable NSNumber *)timeFrameWithWidth:(int)width
                                   height:(int)height
                                    error:(NSError **)error NS_SWIFT_NAME(timeFrame(width:height:));

/// Calls glFinish, and makes no GL call until `resume`. The player also pauses by itself from when
/// the app resigns active until it is active again.
- (void)pause;
- (void)resume;

/// Frees the GL objects, as deallocation does. A paused player's go when the app next turns active.
- (void)releaseResources;

@end

NS_ASSUME_NONNULL_END
