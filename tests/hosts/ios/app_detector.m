// The app's commands for a keypoint model.
#import "PostersModel.h"
#import "app.h"

static NSArray *detections;

static void PrintNumbers(const double *numbers, NSInteger count) {
    printf("|");
    for (NSInteger i = 0; numbers && i < count; i++) printf("%.17g ", numbers[i]);
}

static double Real(int place) { return strtod(Word(place).UTF8String, NULL); }

@implementation App (Detector)

- (void)intrinsics {
    [(PostersModel *)model setIntrinsicsFx:Real(1) fy:Real(2) cx:Real(3) cy:Real(4) error:&error];
}

/// Answers with the addresses of what it is given.
- (void)detect {
    detections = [(PostersModel *)model detectAndReturnError:&error];
    printf("%p", detections);
    for (PostersModelDetection *found in detections) {
        printf(" %p %p %p %p", found, found.target, found.view, found.matches);
    }
}

- (void)keypoints {
    [[(PostersModel *)model keypointsAndReturnError:&error] writeToFile:@"out" atomically:NO];
}

- (void)detections {
    for (PostersModelDetection *found in detections) {
        PrintHex(found.target);
        PrintHex(found.view);
        printf("|%ld %ld", (long)found.index, (long)found.inliers);
        PrintNumbers(found.homography, 9);
        PrintNumbers(found.corners, 8);
        PrintNumbers(found.matches, 4 * found.inliers);
        PrintNumbers(found.pose, 12);
        printf(";");
    }
}

@end
