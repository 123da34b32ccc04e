#import "FerncDetector.h"

#include <string.h>

#import "FerncBridge.h"
#include "fernc_detector.h"

@implementation FerncDetection

@synthesize target = _target, index = _index, view = _view, inliers = _inliers;

- (const double *)homography { return _homography; }
- (const double *)corners { return _corners; }
- (const double *)matches { return _matches.bytes; }
- (const double *)pose { return _hasPose ? _pose : NULL; }

/// Copies, so that a detection can outlive its detector.
- (void)take:(const fernc_detection *)found {
    if (!_target) {
        _target = NewString(found->target);
        _index = found->index;
        _matches = [[NSMutableData alloc] init];
    }
    if (_viewText != found->view.text) _view = NewString(found->view);
    _viewText = found->view.text;
    _inliers = found->inliers;
    memcpy(_homography, found->homography, sizeof _homography);
    memcpy(_corners, found->corners, sizeof _corners);
    size_t size = 4 * sizeof(double) * (size_t)found->inliers;
    if (_matches.length < size) _matches.length = 2 * size;
    memcpy(_matches.mutableBytes, found->matches, size);
    _hasPose = found->pose != NULL;
    if (found->pose) memcpy(_pose, found->pose, sizeof _pose);
}

@end

@implementation FerncDetector

- (instancetype)initWithPack:(NSData *)pack context:(EAGLContext *)context error:(NSError **)error {
    if (!(self = [super initWithPack:pack context:context error:error])) return nil;
    fernc_error failure;
    _detector = fernc_detector_open(_resources.player, &failure);
    if (!_detector) {
        Fail(error, failure.code, failure.message);
        return nil;
    }
    NSMutableArray<FerncDetection *> *byTarget = [NSMutableArray array];
    while (byTarget.count < self.classes.count) [byTarget addObject:[[FerncDetection alloc] init]];
    _byTarget = [byTarget copy];
    _present = [[NSArray alloc] init];
    _keypoints = [[NSMutableData alloc] init];
    return self;
}

- (void)releaseResources {
    @synchronized(self) {
        fernc_detector_release(_detector);
        _detector = NULL;
        [super releaseResources];
    }
}

- (BOOL)setIntrinsicsFx:(double)fx
                     fy:(double)fy
                     cx:(double)cx
                     cy:(double)cy
                  error:(NSError **)error {
    @synchronized(self) {
        if (!_detector) return Fail(error, FerncErrorReleased, "the player is released");
        fernc_error failure;
        return fernc_set_intrinsics(_detector, fx, fy, cx, cy, &failure) ||
               Fail(error, failure.code, failure.message);
    }
}

- (BOOL)find:(const fernc_detection **)found count:(size_t *)count error:(NSError **)error {
    RETURN_FROM_GL(fernc_detect(_detector, found, count, &failure))
}

- (NSArray<FerncDetection *> *)detectAndReturnError:(NSError **)error {
    @synchronized(self) {
        const fernc_detection *found = NULL;
        size_t count = 0;
        if (![self find:&found count:&count error:error]) return nil;
        BOOL sameTargets = count == _present.count;
        for (size_t i = 0; i < count; i++) {
            FerncDetection *detection = [_byTarget objectAtIndex:(NSUInteger)found[i].index];
            [detection take:&found[i]];
            sameTargets = sameTargets && detection == [_present objectAtIndex:i];
        }
        if (sameTargets) return _present;
        NSMutableArray<FerncDetection *> *present = [NSMutableArray array];
        for (size_t i = 0; i < count; i++) {
            [present addObject:[_byTarget objectAtIndex:(NSUInteger)found[i].index]];
        }
        _present = [present copy];
        return _present;
    }
}

- (BOOL)list:(const float **)listed count:(size_t *)count error:(NSError **)error {
    RETURN_FROM_GL(fernc_keypoints(_detector, listed, count, &failure))
}

- (NSData *)keypointsAndReturnError:(NSError **)error {
    @synchronized(self) {
        const float *listed = NULL;
        size_t count = 0;
        if (![self list:&listed count:&count error:error]) return nil;
        _keypoints.length = count * sizeof(float[4]);
        if (count) memcpy(_keypoints.mutableBytes, listed, _keypoints.length);
        return _keypoints;
    }
}

@end
