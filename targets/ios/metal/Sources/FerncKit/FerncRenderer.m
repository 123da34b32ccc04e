#import "FerncRenderer.h"

#include <stdio.h>
#include <string.h>

#include "failure.h"
#include "player.h"

enum { MOST_TEXTURES = 31, DRAW_NUMBERS = 4 };

const char fernc_renderer_language[] = "metal";

static FerncRenderer *Own(const fernc_renderer *renderer) {
    return (__bridge FerncRenderer *)(const void *)renderer;
}

static bool IsCommitted(id<MTLCommandBuffer> commands) {
    return commands.status >= MTLCommandBufferStatusCommitted;
}

static const char *Reason(NSError *error) {
    return error ? error.localizedDescription.UTF8String : "Metal gives no reason";
}

static void Fill(id<MTLTexture> texture, const void *texels) {
    [texture replaceRegion:MTLRegionMake2D(0, 0, texture.width, texture.height)
               mipmapLevel:0
                 withBytes:texels
               bytesPerRow:4 * texture.width];
}

@implementation FerncRenderer

@synthesize queue = _queue;

- (instancetype)initWithQueue:(id<MTLCommandQueue>)queue {
    if (!(self = [super init])) return nil;
    _queue = queue;
    _textures = [[NSMutableDictionary alloc] init];
    _functions = [[NSMutableDictionary alloc] init];
    _pipelines = [[NSMutableDictionary alloc] init];
    snprintf(_gpu, sizeof _gpu, "%s", queue.device.name.UTF8String);
    return self;
}

// FerncResources owns the renderer, and the player only borrows it.
fernc_renderer *fernc_renderer_new(void *device, const fernc_pack *pack, frame_state *frame) {
    Own(device)->_pack = pack;
    Own(device)->_frame = frame;
    return device;
}

void fernc_renderer_free(fernc_renderer *__unused renderer, bool __unused paused) {}

bool fernc_renderer_start(fernc_renderer *renderer, fernc_error *error) {
    unsigned needed = Own(renderer)->_pack->most_inputs;
    if (needed <= MOST_TEXTURES) return true;
    return FAIL(error, DEVICE, "a pass reads %u textures, and Metal allows %d", needed,
                MOST_TEXTURES);
}

const char *fernc_renderer_gpu(const fernc_renderer *renderer) { return Own(renderer)->_gpu; }

int fernc_renderer_largest_side(const fernc_renderer *renderer) {
    id<MTLDevice> device = Own(renderer)->_queue.device;
    BOOL large =
        [device supportsFamily:MTLGPUFamilyApple3] || [device supportsFamily:MTLGPUFamilyMac2];
    return large ? 16384 : 8192;
}

#pragma mark Command buffers

- (void)encodeInto:(id<MTLCommandBuffer>)commands {
    _commands = commands;
}

- (void)startFrameIn:(id<MTLCommandBuffer>)commands {
    MTLCommandBufferStatus status = _frameCommands.status;
    BOOL dropped = status == MTLCommandBufferStatusNotEnqueued && _frameCommands != commands;
    if (_frameCommands && (dropped || status == MTLCommandBufferStatusError)) {
        restart_frames(_frame->parameters.last_frame);
    }
    _commands = commands;
    _frameCommands = _lastDrawing = nil;
    _startsFrame = YES;
}

/// Makes a command buffer if the app gave none. That fails while the app has yet to commit the last
/// frame, because the new work would run before it.
- (BOOL)needCommands:(fernc_error *)error {
    if (_commands) return YES;
    if (_frameCommands && !IsCommitted(_frameCommands)) {
        return FAIL(error, NO_RESULT, "the last frame's command buffer is not committed");
    }
    _commands = [_queue commandBuffer];
    _ownsCommands = _commands != nil;
    return _commands || FAIL(error, DEVICE, "the queue gives no command buffer");
}

- (void)keep:(NSArray *)objects {
    [_commands addCompletedHandler:^(id<MTLCommandBuffer> __unused done) { [objects count]; }];
}

- (void)endEncoder {
    [_encoder endEncoding];
    _encoder = nil;
    _encoderTarget = nil;
}

void fernc_renderer_begin(fernc_renderer *__unused renderer) {}

void fernc_renderer_end(fernc_renderer *renderer) {
    FerncRenderer *own = Own(renderer);
    [own endEncoder];
    if (own->_startsFrame) own->_frameCommands = own->_commands;
    if (own->_ownsCommands) {
        [own->_commands commit];
        own->_lastCommitted = own->_lastDrawing = own->_commands;
    }
    own->_commands = nil;
    own->_ownsCommands = own->_startsFrame = NO;
    [own lend:nil as:own->_pack->source];
    [own lend:nil as:own->_pack->chroma];
    [own lend:nil as:own->_pack->screen];
}

static bool Await(id<MTLCommandBuffer> commands, fernc_error *error) {
    if (!IsCommitted(commands)) return true;
    [commands waitUntilCompleted];
    return commands.status != MTLCommandBufferStatusError ||
           FAIL(error, DEVICE, "the GPU gave up its work: %s", Reason(commands.error));
}

bool fernc_renderer_finish(fernc_renderer *renderer, fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    [own->_lastCommitted waitUntilCompleted];
    bool done = Await(own->_lastDrawing, error);
    return Await(own->_frameCommands, error) && done;
}

#pragma mark Textures

- (id<MTLTexture>)texture:(uint32_t)place {
    return [_textures objectForKey:@(place)];
}

- (void)lend:(id<MTLTexture>)texture as:(uint32_t)place {
    if (texture) [_textures setObject:texture forKey:@(place)];
    else [_textures removeObjectForKey:@(place)];
}

/// Returns `texture` if it has this size, and otherwise a new one. A texture that is drawn to is
/// private to the GPU. Any other keeps the platform's default storage mode, so the CPU can fill it.
- (id<MTLTexture>)resized:(id<MTLTexture>)texture
                       to:(texture_size)size
                   format:(MTLPixelFormat)format
                    drawn:(BOOL)drawn
                    error:(fernc_error *)error {
    NSUInteger width = (NSUInteger)size.width, height = (NSUInteger)size.height;
    if (texture.width == width && texture.height == height) return texture;
    MTLTextureDescriptor *plan = [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:format
                                                                                    width:width
                                                                                   height:height
                                                                                mipmapped:NO];
    plan.usage = MTLTextureUsageShaderRead | (drawn ? MTLTextureUsageRenderTarget : 0);
    if (drawn) plan.storageMode = MTLStorageModePrivate;
    texture = [_queue.device newTextureWithDescriptor:plan];
    if (!texture) fernc_report(error, FERNC_ERROR_MEMORY, "out of memory for a texture");
    return texture;
}

- (BOOL)allocate:(uint32_t)place error:(fernc_error *)error {
    const pack_texture *plan = &_pack->textures[place];
    if (!layers_of(plan)) return YES;
    texture_size size = {layer_width(plan->layout, _frame->width, _frame->height),
                         whole_height(plan->layout, _frame->width, _frame->height)};
    bool isPicture = !strcmp(plan->name.text, "overlay") || !strcmp(plan->name.text, "matte");
    MTLPixelFormat format = isPicture ? MTLPixelFormatRGBA8Unorm : MTLPixelFormatRGBA8Uint;
    id<MTLTexture> old = [self texture:place];
    id<MTLTexture> texture =
        [self resized:old to:size format:format drawn:!plan->texels.length error:error];
    if (texture == old) return texture != nil;
    if (plan->texels.length) Fill(texture, plan->texels.text);
    [self lend:texture as:place];
    return texture != nil;
}

texture_size fernc_renderer_drawn(const fernc_renderer *renderer, uint32_t place) {
    id<MTLTexture> texture = [Own(renderer) texture:place];
    return (texture_size){(int)texture.width, (int)texture.height};
}

void fernc_renderer_reset_tables(fernc_renderer *renderer) {
    FerncRenderer *own = Own(renderer);
    for (uint32_t i = 0; own->_tablesChanged && i < own->_pack->texture_count; i++) {
        if (own->_pack->textures[i].texels.length) [own lend:nil as:i];
    }
    own->_tablesChanged = NO;
}

// Metal does not order the CPU's writes after the GPU's reads, so this and the upload wait first.
bool fernc_renderer_write(fernc_renderer *renderer, uint32_t table, const uint8_t *texels,
                          fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    if (![own allocate:table error:error]) return false;
    [own->_lastCommitted waitUntilCompleted];
    Fill([own texture:table], texels);
    own->_tablesChanged = YES;
    return true;
}

const char *fernc_renderer_upload(fernc_renderer *renderer, const fernc_bytes *bytes,
                                  fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    texture_size size = {bytes->width, bytes->height};
    own->_upload =
        [own resized:own->_upload to:size format:MTLPixelFormatRGBA8Unorm drawn:NO error:error];
    if (!own->_upload || ![own needStaging:4 * pixels_in(size) error:error]) return NULL;
    [own startFrameIn:nil];
    [own->_lastCommitted waitUntilCompleted];
    const uint8_t *from = bytes->pixels;
    uint8_t *to = own->_staging.contents;
    size_t red = bytes->format == FERNC_BGRA ? 2 : 0, green = bytes->format != FERNC_LUMA;
    for (size_t i = 0; i < pixels_in(size); i++, from += pixel_size(bytes->format), to += 4) {
        memcpy(to, (uint8_t[]){from[red], from[green], from[2 * green - red], 255}, 4);
    }
    Fill(own->_upload, own->_staging.contents);
    [own lend:own->_upload as:own->_pack->source];
    return "import_rgb";
}

- (BOOL)needStaging:(size_t)length error:(fernc_error *)error {
    if (_staging.length < length) {
        _staging = [_queue.device newBufferWithLength:length options:MTLResourceStorageModeShared];
    }
    return _staging || FAIL(error, MEMORY, "out of memory for a buffer");
}

bool fernc_renderer_read(fernc_renderer *renderer, uint32_t place, uint8_t *rgba,
                         fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    id<MTLTexture> texture = [own texture:place];
    NSUInteger row = 4 * texture.width, length = row * texture.height;
    if (![own needStaging:length error:error] || ![own needCommands:error]) return false;
    id<MTLCommandBuffer> drawing = own->_lastDrawing;
    id<MTLBlitCommandEncoder> blit = [own->_commands blitCommandEncoder];
    [blit copyFromTexture:texture
                     sourceSlice:0
                     sourceLevel:0
                    sourceOrigin:MTLOriginMake(0, 0, 0)
                      sourceSize:MTLSizeMake(texture.width, texture.height, 1)
                        toBuffer:own->_staging
               destinationOffset:0
          destinationBytesPerRow:row
        destinationBytesPerImage:length];
    [blit endEncoding];
    fernc_renderer_end(renderer);
    if (!fernc_renderer_finish(renderer, error) || !Await(drawing, error)) return false;
    memcpy(rgba, own->_staging.contents, length);
    return blit || FAIL(error, DEVICE, "the command buffer gives no encoder");
}

#pragma mark Draws

- (id<MTLFunction>)function:(NSString *)name in:(uint32_t)shader error:(NSError **)error {
    id<MTLFunction> function = [_functions objectForKey:@(shader)];
    if (function) return function;
    NSString *source = [NSString stringWithUTF8String:_pack->shaders[shader].text];
    if (!source) return nil;
    id<MTLLibrary> library = [_queue.device newLibraryWithSource:source options:nil error:error];
    function = [library newFunctionWithName:name];
    if (function) [_functions setObject:function forKey:@(shader)];
    return function;
}

/// A pipeline is for one pixel format, and the app's targets may differ in theirs.
- (NSNumber *)keyOf:(const pack_draw *)draw number:(uint32_t)number {
    return @((uint64_t)number << 32 | [self texture:draw->destination].pixelFormat);
}

bool fernc_renderer_prepare(fernc_renderer *renderer, const pack_draw *draw, uint32_t number,
                            fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    for (uint32_t i = 0; i < draw->input_count; i++) {
        if (![own allocate:draw->inputs[i].texture error:error]) return false;
    }
    if (![own allocate:draw->destination error:error]) return false;
    MTLPixelFormat format = [own texture:draw->destination].pixelFormat;
    if (!format) return FAIL(error, DEVICE, "pass '%s' has nothing to draw to", draw->name.text);
    NSNumber *key = [own keyOf:draw number:number];
    if ([own->_pipelines objectForKey:key]) return true;

    NSError *refusal = nil;
    MTLRenderPipelineDescriptor *plan = [[MTLRenderPipelineDescriptor alloc] init];
    [plan.colorAttachments objectAtIndexedSubscript:0].pixelFormat = format;
    plan.vertexFunction = [own function:@"vertex_main" in:draw->vertex error:&refusal];
    if (plan.vertexFunction) {
        plan.fragmentFunction = [own function:@"fragment_main" in:draw->fragment error:&refusal];
    }
    id<MTLRenderPipelineState> pipeline = nil;
    if (plan.fragmentFunction) {
        pipeline = [own->_queue.device newRenderPipelineStateWithDescriptor:plan error:&refusal];
    }
    if (!pipeline) {
        return FAIL(error, DEVICE, "Metal refuses pass '%s':\n%s", draw->name.text,
                    Reason(refusal));
    }
    [own->_pipelines setObject:pipeline forKey:key];
    return true;
}

/// A render pass loads and stores all of its target, so the draws of one texture's layers share it.
- (id<MTLRenderCommandEncoder>)encoderTo:(id<MTLTexture>)target keeping:(BOOL)keeps {
    if (_encoder && target == _encoderTarget) return _encoder;
    [self endEncoder];
    MTLRenderPassDescriptor *pass = [MTLRenderPassDescriptor renderPassDescriptor];
    MTLRenderPassColorAttachmentDescriptor *colour =
        [pass.colorAttachments objectAtIndexedSubscript:0];
    colour.texture = _encoderTarget = target;
    colour.loadAction = keeps ? MTLLoadActionLoad : MTLLoadActionDontCare;
    colour.storeAction = MTLStoreActionStore;
    return _encoder = [_commands renderCommandEncoderWithDescriptor:pass];
}

bool fernc_renderer_draw(fernc_renderer *renderer, const pack_draw *draw, uint32_t number,
                         fernc_error *error) {
    FerncRenderer *own = Own(renderer);
    if (![own needCommands:error]) return false;
    id<MTLTexture> target = [own texture:draw->destination];
    int layers = max_int(1, layers_of(&own->_pack->textures[draw->destination]));
    int width = (int)target.width, height = (int)target.height / layers;
    int top = (int)draw->layer * height;

    id<MTLRenderCommandEncoder> encoder = [own encoderTo:target keeping:layers > 1];
    if (!encoder) return FAIL(error, DEVICE, "pass '%s' gets no encoder", draw->name.text);

    const frame_state *frame = own->_frame;
    int32_t numbers[DRAW_NUMBERS + PACK_MAX_PARAMETERS] = {width, height, top,
                                                           frame->turns + 4 * frame->mirror};
    memcpy(numbers + DRAW_NUMBERS, frame->parameters.values, sizeof frame->parameters.values);
    [encoder setRenderPipelineState:[own->_pipelines objectForKey:[own keyOf:draw number:number]]];
    [encoder setViewport:(MTLViewport){0, top, width, (int)draw->layers * height, 0, 1}];
    [encoder setFragmentBytes:numbers length:sizeof numbers atIndex:0];
    BOOL shows = draw->destination == own->_pack->screen;
    int32_t isSRGB = IsSRGB((shows ? target : [own texture:own->_pack->source]).pixelFormat);
    [encoder setFragmentBytes:&isSRGB length:sizeof isSRGB atIndex:1];
    for (uint32_t i = 0; i < draw->input_count; i++) {
        [encoder setFragmentTexture:[own texture:draw->inputs[i].texture] atIndex:i];
    }
    [encoder drawPrimitives:MTLPrimitiveTypeTriangle vertexStart:0 vertexCount:3];
    return true;
}

@end
