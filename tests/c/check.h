/* What the test programs share. The tests write inputs.h, and compare the output with the host's. */
#include <stdio.h>
#include <stdlib.h>

#include "inputs.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define EXPECT(call, expected)                                                  \
    do {                                                                        \
        int found = (call);                                                     \
        if (found != (expected)) {                                              \
            fprintf(stderr, "line %d: %s gave %d\n", __LINE__, #call, found);   \
            exit(1);                                                            \
        }                                                                       \
    } while (0)

/* Prints a result with its first `count` scores. */
#define SHOW(result, count)                                                     \
    do {                                                                        \
        printf("%s %d %d %d %d", (result).label, (result).index,                \
               (result).confidence, (result).verdict, (result).novelty);        \
        for (int class = 0; class < (count); class++) {                         \
            printf(" %ld", (long)(result).scores[class]);                       \
        }                                                                       \
        printf("\n");                                                           \
    } while (0)
