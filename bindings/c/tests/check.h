/* What the tests share. Buffers are on the heap at their exact size, so that valgrind sees any byte too many. */

#include <mldsa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == MLDSA_OK)
#define FAILS(code, call) CHECK((call) == MLDSA_ERR_##code)
#define ARG(bytes) (bytes).data, (bytes).len
#define NONE NULL, 0

typedef struct {
    uint8_t *data;
    size_t len;
} bytes;

static int checks;
static mldsa_set set;

static inline void check(int holds, const char *condition, const char *file, int line) {
    checks++;
    if (!holds) {
        fprintf(stderr, "%s:%d, set %u: %s\n", file, line, (unsigned)set, condition);
        exit(EXIT_FAILURE);
    }
}

static inline bytes filled(size_t len, int value) {
    bytes result = {malloc(len), len};
    memset(result.data, value, len);
    return result;
}

static inline int equal(bytes a, bytes b) { return a.len == b.len && memcmp(a.data, b.data, a.len) == 0; }

static inline bytes read_file(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    bytes content = filled(16384, 0);
    content.len = fread(content.data, 1, content.len, file);
    fclose(file);
    return content;
}

/* Makes `call` with `bad` standing for each spoilt form of `good`. */
#define SPOIL(good, wrong_length_status, call)                                              \
    do {                                                                                    \
        bytes bad = {NULL, (good).len};                                                     \
        FAILS(NULL_POINTER, call);                                                          \
        bad.data = (good).data, bad.len = SIZE_MAX;                                         \
        FAILS(LENGTH, call);                                                                \
        bad = filled((good).len + 1, 0);                                                    \
        FAILS(wrong_length_status, call);                                                   \
        free(bad.data);                                                                     \
    } while (0)
