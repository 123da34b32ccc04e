// The app's commands for a descriptor model.
#import "BitsModel.h"  // every describer has this interface
#import "app.h"

@implementation App (Describer)

- (void)rowFormat {
    printf("%ld %d", (long)((BitsModel *)model).length, ((BitsModel *)model).binary);
}

/// Takes a count, and a scale that may be empty. Answers with the rows' addresses.
- (void)rows {
    BitsModel *describer = (BitsModel *)model;
    NSUInteger count = Word(1).intValue;
    double scale = strtod(Word(2).UTF8String, NULL);
    NSData *rows = Word(2).length
                       ? [describer describeKeypoints:Input() count:count scale:scale error:&error]
                       : [describer describeKeypoints:Input() count:count error:&error];
    [rows writeToFile:@"out" atomically:NO];
    if (rows) printf("%p %p", rows, rows.bytes);
}

@end
