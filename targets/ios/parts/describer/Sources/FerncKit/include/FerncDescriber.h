#import "FerncPlayer.h"

NS_ASSUME_NONNULL_BEGIN

/// A player that describes keypoints. Processing a frame only takes its picture in.
@interface FerncDescriber : FerncPlayer {
  @private
    struct fernc_describer *_describer;
    NSMutableData *_rows;
}

/// How many values describe a keypoint.
@property(readonly) NSInteger length;

/// Whether they are bytes, for the Hamming distance, or floats, for the Euclidean.
@property(readonly, getter=isBinary) BOOL binary;

/// Takes `count` keypoints of the last frame as floats: x, y and size in pixels of the turned
/// frame, and an angle in degrees or -1. Sizes are multiplied by `scale`: 1 suits ORB's, and 9
/// those of SIFT, AKAZE and FAST.
///
/// Waits for the GPU, and gives a row for each. The next call overwrites them: copy what you keep.
- (nullable NSData *)describeKeypoints:(NSData *)keypoints
                                 count:(NSUInteger)count
                                 scale:(double)scale
                                 error:(NSError **)error NS_SWIFT_NAME(describe(_:count:scale:));

/// With a scale of 9 for a size under 20, and of 1 for any other.
- (nullable NSData *)describeKeypoints:(NSData *)keypoints
                                 count:(NSUInteger)count
                                 error:(NSError **)error NS_SWIFT_NAME(describe(_:count:));

@end

NS_ASSUME_NONNULL_END
