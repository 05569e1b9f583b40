/* Classifies a window and a stream of the model "listener", and detects its events. */
#include "check.h"
#include "listener.h"

static uint32_t stream[LISTENER_STREAM_BYTES / 4], detector[LISTENER_DETECTOR_BYTES / 4];

static void show(const listener_result *event, void *context) {
    (void)context;
    printf("%s %d\n", event->label, event->confidence);
}

int main(void) {
    listener_result result;
    EXPECT(listener_classify_window(stream, sizeof stream, VALUES, &result), 0);
    SHOW(result, LISTENER_CLASSES);

    EXPECT(listener_stream_push(stream, VALUES, 1, &result), LISTENER_ERROR_NOT_STARTED);
    EXPECT(listener_stream_start(stream, sizeof stream - 1), LISTENER_ERROR_LENGTH);
    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_stream_push(stream, NULL, 1, &result), LISTENER_ERROR_NULL);
    EXPECT(listener_stream_push(stream, VALUES, 1, NULL), LISTENER_ERROR_NULL);
    EXPECT(listener_stream_push(stream, (const void *)((const char *)VALUES + 1), 1, &result),
           LISTENER_ERROR_ALIGNMENT);
    EXPECT(listener_detector_update(stream, 0, 0, 0), LISTENER_ERROR_NOT_STARTED);
    EXPECT(listener_detector_start(detector, sizeof detector, 101), LISTENER_ERROR_VALUE);
    EXPECT(listener_detector_start(detector, sizeof detector, 1), 0);
    EXPECT(listener_detector_update(detector, 0, 50, 3), LISTENER_ERROR_VALUE);
    EXPECT(listener_detector_update(detector, 5000, 99, 0), LISTENER_ERROR_VALUE);

    /* Blocks of 7 values end in the middle of readings, steps and windows. */
    for (size_t at = 0; at < COUNT(VALUES); at += 7) {
        size_t left = COUNT(VALUES) - at;
        if (listener_stream_push(stream, VALUES + at, left < 7 ? left : 7, &result) == 1) {
            SHOW(result, LISTENER_CLASSES);
            printf("event %d\n", listener_detector_update(detector, result.index,
                                                          result.confidence, result.verdict));
        }
    }

    /* A push that would complete two windows takes nothing, and one value less is taken. */
    const size_t two = LISTENER_INPUTS + LISTENER_STEP * LISTENER_CHANNELS;
    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_stream_push(stream, VALUES, two, &result), LISTENER_ERROR_BLOCK);
#if LISTENER_CHANNELS > 1
    EXPECT(listener_stream_set_scale(stream, &(const float){0.25f}, 1), 0);
    EXPECT(listener_stream_push_counts(stream, COUNTS, two, &result), LISTENER_ERROR_BLOCK);
    EXPECT(listener_stream_push_counts(stream, COUNTS, two - 1, &result), 1);
    SHOW(result, LISTENER_CLASSES);

    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_stream_set_scale(stream, &(const float){0.25f}, 1), 0);
    EXPECT(listener_detector_start(detector, sizeof detector, 1), 0);
    EXPECT(listener_listen_counts(stream, detector, COUNTS, COUNT(COUNTS), show, NULL) > 0, 1);
#else
    EXPECT(listener_stream_push(stream, VALUES, two - 1, &result), 1);
    SHOW(result, LISTENER_CLASSES);

    EXPECT(listener_stream_start(stream, sizeof stream), 0);
    EXPECT(listener_detector_start(detector, sizeof detector, 1), 0);
    EXPECT(listener_listen(stream, detector, VALUES, COUNT(VALUES), show, NULL) > 0, 1);
#endif
    return 0;
}
