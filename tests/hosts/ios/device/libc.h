// What the player takes from the C library, for a target whose SDK is not at hand.
#pragma once

#include <stdarg.h>
#include <stddef.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

int memcmp(const void *first, const void *second, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int strcmp(const char *first, const char *second);
int strncmp(const char *first, const char *second, size_t size);
size_t strlen(const char *text);

int snprintf(char *to, size_t size, const char *format, ...);
int vsnprintf(char *to, size_t size, const char *format, va_list arguments);

#define isfinite(value) __builtin_isfinite(value)
double atan2(double y, double x);
double cos(double angle);
double fabs(double value);
double fmax(double first, double second);
double fmin(double first, double second);
double sin(double angle);
double sqrt(double value);

struct timespec {
    long tv_sec, tv_nsec;
};
typedef enum { CLOCK_MONOTONIC = 6 } clockid_t;
int clock_gettime(clockid_t clock, struct timespec *time);
