/* The two examples of docs/c.md at 4764b09, unchanged, in a program that gives them samples. */
#include <stdio.h>

#include "inputs.h"
#include "moves.h"
#include "parts.h"

static void classify(const uint8_t *pixels) {
    parts_result result; /* label, index, confidence, verdict, scores[PARTS_CLASSES] */
    if (parts_classify(pixels, &result) == 0 && result.verdict == PARTS_VERDICT_CLASS) {
        puts(result.label);
    }
}

static void listen(const float *reading, const float *end) {
    static uint32_t stream[MOVES_STREAM_BYTES / 4], detector[MOVES_DETECTOR_BYTES / 4];
    moves_stream_start(stream, sizeof stream);
    moves_detector_start(detector, sizeof detector, 0);

    for (; reading < end; reading += MOVES_CHANNELS) {
        moves_result result;
        if (moves_stream_push(stream, reading, MOVES_CHANNELS, &result) > 0 &&
            moves_detector_update(detector, result.index, result.confidence, result.verdict) > 0) {
            puts(result.label);
        }
    }
}

int main(void) {
    classify(PIXELS);
    listen(VALUES, VALUES + sizeof VALUES / sizeof VALUES[0]);
    return 0;
}
