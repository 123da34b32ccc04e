// What app.m shares with files that add commands to it.
#import "RandomModel.h"  // every model's class has this interface, under its own names

extern RandomModel *model;
extern NSError *error;

NSString *Word(int place);
NSData *Input(void);
void PrintHex(NSString *text);

@interface App : NSObject
@end
