#include <stdbool.h>
#include <stdint.h>

/// Whether the functions below work here. They need glibc.
bool heap_is_observable(void);

/// Starts counting allocations, on every thread, from zero.
void heap_start_counting(void);

/// Stops counting, and returns the count.
int64_t heap_stop_counting(void);

/// The bytes that are allocated now.
int64_t heap_bytes_in_use(void);
