// Counts allocations by standing in front of the C library's allocator. Counting is off while anything is timed.
#include "HeapCounter.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool is_counting;
static atomic_llong count;

void heap_start_counting(void) {
    count = 0;
    is_counting = true;
}

int64_t heap_stop_counting(void) {
    is_counting = false;
    return count;
}

#ifdef __GLIBC__
#include <errno.h>
#include <malloc.h>

void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static inline void note(void) {
    if (atomic_load_explicit(&is_counting, memory_order_relaxed)) count++;
}

void *malloc(size_t size) { return note(), __libc_malloc(size); }
void *calloc(size_t number, size_t size) { return note(), __libc_calloc(number, size); }
void *realloc(void *old, size_t size) { return note(), __libc_realloc(old, size); }
void *aligned_alloc(size_t alignment, size_t size) { return note(), __libc_memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    *result = aligned_alloc(alignment, size);
    return *result ? 0 : ENOMEM;
}

bool heap_is_observable(void) { return true; }

int64_t heap_bytes_in_use(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
#else
bool heap_is_observable(void) { return false; }
int64_t heap_bytes_in_use(void) { return 0; }
#endif
