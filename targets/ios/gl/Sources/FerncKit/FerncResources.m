#import "FerncResources.h"

#import <OpenGLES/ES2/gl.h>
#import <OpenGLES/ES2/glext.h>
#import <UIKit/UIKit.h>

#import "FerncPixelBuffers.h"

@implementation FerncResources

@synthesize context = _context, player = _player;

- (EAGLContext *)enter {
    EAGLContext *previous = [EAGLContext currentContext];
    if (previous != _context) [EAGLContext setCurrentContext:_context];
    return previous;
}

- (void)leave:(EAGLContext *)previous {
    if (previous == _context) return;
    glFlush();  // EAGL asks for this before a context changes threads, or another reads its work
    [EAGLContext setCurrentContext:previous];
}

- (BOOL)open:(NSData *)pack failure:(fernc_error *)failure {
    @synchronized(_context) {
        EAGLContext *previous = [self enter];
        _player = fernc_open(pack.bytes, pack.length, failure);
        [self leave:previous];
    }
    return _player != NULL;
}

- (void)pause {
    EAGLContext *previous = [self enter];
    fernc_pause(_player);
    // `leave:` would flush after the glFinish.
    if (previous != _context) [EAGLContext setCurrentContext:previous];
}

- (void)resume {
    fernc_resume(_player, false, NULL);  // iOS never loses a context
}

- (void)releasePlanes {
    for (int i = 0; i < 2; i++) {
        if (_planes[i]) CFRelease(_planes[i]);
        _planes[i] = NULL;
    }
    if (_cache) CVOpenGLESTextureCacheFlush(_cache, 0);
}

- (CVReturn)mapPlane:(size_t)plane of:(CVPixelBufferRef)buffer as:(GLenum)format {
    GLsizei width = (GLsizei)(CVPixelBufferGetWidth(buffer) >> plane);
    GLsizei height = (GLsizei)(CVPixelBufferGetHeight(buffer) >> plane);
    return CVOpenGLESTextureCacheCreateTextureFromImage(
        kCFAllocatorDefault, _cache, buffer, NULL, GL_TEXTURE_2D,
        format == GL_BGRA_EXT ? GL_RGBA : (GLint)format, width, height, format, GL_UNSIGNED_BYTE,
        plane, &_planes[plane]);
}

/// The planes are held until the next frame, so that the camera does not refill them mid-draw.
- (CVReturn)map:(CVPixelBufferRef)buffer planar:(BOOL)planar {
    GLint bound = 0;  // the cache may change it
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    [self releasePlanes];
    CVReturn status = kCVReturnSuccess;
    if (!_cache) {
        status = CVOpenGLESTextureCacheCreate(kCFAllocatorDefault, NULL, _context, NULL, &_cache);
    }
    if (!status) status = [self mapPlane:0 of:buffer as:planar ? GL_LUMINANCE : GL_BGRA_EXT];
    if (!status && planar) status = [self mapPlane:1 of:buffer as:GL_LUMINANCE_ALPHA];
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    return status;
}

- (BOOL)process:(CVPixelBufferRef)buffer
       rotation:(int)rotation
         mirror:(BOOL)mirror
        failure:(fernc_error *)failure {
    pixel_encoding encoding;
    if (!ReadEncoding(buffer, &encoding, failure)) return NO;
    CVReturn status = [self map:buffer planar:encoding.planar];
    if (status) return RefuseBuffer(failure, "the buffer needs an IOSurface", status);

    int width = (int)CVPixelBufferGetWidth(buffer), height = (int)CVPixelBufferGetHeight(buffer);
    GLuint first = CVOpenGLESTextureGetName(_planes[0]);
    if (!encoding.planar) {
        return fernc_process_texture(_player, first, width, height, rotation, mirror, failure);
    }
    GLuint chroma = CVOpenGLESTextureGetName(_planes[1]);
    fernc_nv12 nv12 = {first, chroma, width, height, encoding.bt709, encoding.fullRange};
    return fernc_process_nv12(_player, &nv12, rotation, mirror, failure);
}

- (void)dispose {
    EAGLContext *previous = [self enter];
    fernc_resume(_player, false, NULL);
    fernc_release(_player);
    _player = NULL;
    [self releasePlanes];
    if (_cache) CFRelease(_cache);
    _cache = NULL;
    [self leave:previous];
}

- (void)disposeWhilePaused:(BOOL)paused {
    if (!paused) {
        [self dispose];
        return;
    }
    CFRetain((__bridge CFTypeRef)self);  // the notification centre holds no reference
    [[NSNotificationCenter defaultCenter] addObserver:self
                                             selector:@selector(didBecomeActive:)
                                                 name:UIApplicationDidBecomeActiveNotification
                                               object:nil];
}

- (void)didBecomeActive:(NSNotification *)notification {
    [[NSNotificationCenter defaultCenter] removeObserver:self name:notification.name object:nil];
    @synchronized(_context) {
        [self dispose];
    }
    CFRelease((__bridge CFTypeRef)self);
}

@end
