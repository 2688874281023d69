#include "memory/failing.h"

#include <LinearMath/btAlignedAllocator.h>

#include <cstdlib>
#include <memory>
#include <new>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap fixes these names.
extern "C" {
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
}

namespace {

heap failing = HEAP_COUNT;
long left, live;
bool failed;

bool allows(heap which) {
  const bool refused = which == failing && left-- <= 0;
  failed = failed || refused;
  return !refused;
}

void *counted(void *block) {
  live += block ? 1 : 0;
  return block;
}

void *uncounted(void *block) {
  live -= block ? 1 : 0;
  return block;
}

void release(void *block) {
  __real_free(uncounted(block));
}

void *allocate_for_bullet(size_t size) {
  return allows(BULLET_HEAP) ? counted(__real_malloc(size)) : nullptr;
}

void *allocate_or_throw(size_t size) {
  void *block = allows(OUR_HEAP) ? __real_malloc(size) : nullptr;
  if (!block) {
    throw std::bad_alloc();
  }
  return counted(block);
}

// As a host that uses Bullet itself might.
[[gnu::constructor]] void take_over_bullet() {
  btAlignedAllocSetCustom(allocate_for_bullet, release);
}

// MinGW's runtime allocates for a thread's first exception, and aborts if it cannot.
[[gnu::constructor]] void throw_once() try { throw std::bad_alloc(); } catch (const std::bad_alloc &) {
}

} // namespace

extern "C" {

void *__wrap_malloc(size_t size) {
  return allows(OUR_HEAP) ? counted(__real_malloc(size)) : nullptr;
}

void *__wrap_calloc(size_t count, size_t size) {
  return allows(OUR_HEAP) ? counted(__real_calloc(count, size)) : nullptr;
}

void *__wrap_realloc(void *block, size_t size) {
  return allows(OUR_HEAP) ? counted(__real_realloc(uncounted(block), size)) : nullptr;
}

void __wrap_free(void *block) {
  release(block);
}
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void *operator new(size_t size) {
  return allocate_or_throw(size);
}

// Windows has no aligned blocks that `free` takes, so this pads a plain one and keeps its address before the result.
void *operator new(size_t size, std::align_val_t alignment) {
  size_t room = size + size_t(alignment);
  void **block = static_cast<void **>(allocate_or_throw(sizeof(void *) + room));
  void *aligned = block + 1;
  static_cast<void **>(std::align(size_t(alignment), size, aligned, room))[-1] = block;
  return aligned;
}

void *operator new(size_t size, const std::nothrow_t & /*tag*/) noexcept {
  return __wrap_malloc(size);
}

void operator delete(void *block) noexcept {
  release(block);
}

void operator delete(void *block, size_t /*size*/) noexcept {
  release(block);
}

void operator delete(void *block, std::align_val_t /*alignment*/) noexcept {
  release(block ? static_cast<void **>(block)[-1] : nullptr);
}

void operator delete(void *block, size_t /*size*/, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}

void fail_after(heap which, long allowed) {
  failing = which;
  left = allowed;
}

bool stop_failing(void) {
  const bool any = failed;
  failing = HEAP_COUNT;
  failed = false;
  return any;
}

long live_blocks(void) {
  return live;
}

void *failing_lua_allocator(void * /*unused*/, void *block, size_t old_size, size_t new_size) {
  if (new_size == 0) {
    __real_free(block);
    return nullptr;
  }
  return (block && new_size <= old_size) || allows(LUA_HEAP) ? __real_realloc(block, new_size) : nullptr;
}
