#import "FerncPlayer.h"

NS_ASSUME_NONNULL_BEGIN

/// A target in a frame. Positions are in pixels of the turned frame, with (0, 0) at the centre of
/// the top left one. The detector's next `detect` overwrites it, so copy out what you keep.
@interface FerncDetection : NSObject {
  @private
    NSString *_target, *_view;
    const char *_viewText;
    NSInteger _index, _inliers;
    double _homography[9], _corners[8], _pose[12];
    NSMutableData *_matches;
    BOOL _hasPose;
}

/// The target's name, and its place among the detector's classes.
@property(nonatomic, readonly) NSString *target;
@property(nonatomic, readonly) NSInteger index;

/// The name of the target's picture that fits best.
@property(nonatomic, readonly) NSString *view;
@property(nonatomic, readonly) NSInteger inliers;

/// 9 numbers, row by row, from the view's pixels to the frame's.
@property(nonatomic, readonly) const double *homography NS_RETURNS_INNER_POINTER;

/// 8 numbers: x and y of the view's corners, clockwise from its top left.
@property(nonatomic, readonly) const double *corners NS_RETURNS_INNER_POINTER;

/// 4 numbers for each inlier: x and y on the view, then in the frame.
@property(nonatomic, readonly) const double *matches NS_RETURNS_INNER_POINTER;

/// 12 numbers: [R | t] row by row, which takes the view's (x, y, 0, 1) to the camera, in the view's
/// pixels. NULL without intrinsics.
@property(nonatomic, readonly, nullable) const double *pose NS_RETURNS_INNER_POINTER;

@end

/// A player that finds a keypoint model's targets, which `classes` names.
@interface FerncDetector : FerncPlayer {
  @private
    struct fernc_detector *_detector;
    NSArray<FerncDetection *> *_byTarget, *_present;
    NSMutableData *_keypoints;
}

/// The camera's focal lengths and principal point, in pixels of the turned frame.
- (BOOL)setIntrinsicsFx:(double)fx
                     fy:(double)fy
                     cx:(double)cx
                     cy:(double)cy
                  error:(NSError **)error NS_SWIFT_NAME(setIntrinsics(fx:fy:cx:cy:));

/// Waits for the GPU, and lists the targets in the last frame processed, in order of index.
/// `smoothing` steadies each by the call before.
- (nullable NSArray<FerncDetection *> *)detectAndReturnError:(NSError **)error;

/// Waits for the GPU, and lists the last frame's keypoints as a describer takes them: four floats
/// each, of x, y, size and angle. The next call overwrites them.
- (nullable NSData *)keypointsAndReturnError:(NSError **)error;

@end

NS_ASSUME_NONNULL_END
