// What printed code needs beyond C's own library.
#ifndef FERNC_INTEGERS_H
#define FERNC_INTEGERS_H

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }

#endif
