/* Classifies a picture, frames and a row with two models, and misuses every argument. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "digits.h"
#include "sensor.h"

static uint32_t storage[DIGITS_FRAME_BYTES / 4], moved[DIGITS_FRAME_BYTES / 4];

static void picture(void) {
    digits_result result;
    EXPECT(digits_classify(PIXELS, &result), 0);
    SHOW(result, DIGITS_CLASSES);
    EXPECT(digits_classify(NULL, &result), DIGITS_ERROR_NULL);
    EXPECT(digits_classify(PIXELS, NULL), DIGITS_ERROR_NULL);
    EXPECT(digits_classify(PIXELS, (void *)((char *)storage + 2)), DIGITS_ERROR_ALIGNMENT);
}

static void frames(void) {
    static const digits_format *const formats[] = {
        DIGITS_GREY, DIGITS_RGB565, DIGITS_RGB565_BE, DIGITS_RGB888, DIGITS_YUV422, DIGITS_UYVY,
        DIGITS_BGR888,
    };
    digits_frame frame = {DIGITS_GREY, 20, 12, 61, 3, 1, 0, 10};
    digits_result result;
    for (size_t at = 0; at < COUNT(formats); at++) {
        frame.format = formats[at];
        EXPECT(digits_classify_frame(storage, sizeof storage, &frame, PIXELS, 12 * 61, &result), 0);
        SHOW(result, DIGITS_CLASSES);
    }

    frame = (digits_frame){.format = DIGITS_RGB565, .width = 20, .height = 12};
    EXPECT(digits_frame_push(storage, PIXELS, 40), DIGITS_ERROR_NOT_STARTED);
    EXPECT(digits_frame_start(storage, sizeof storage, &frame), 0);
    EXPECT(digits_frame_push(storage, PIXELS, 39), DIGITS_ERROR_LENGTH);
    EXPECT(digits_frame_push(storage, PIXELS, (size_t)-1), DIGITS_ERROR_LENGTH);
    EXPECT(digits_frame_push(storage, NULL, 40), DIGITS_ERROR_NULL);
    EXPECT(digits_frame_push(NULL, PIXELS, 40), DIGITS_ERROR_NULL);
    memcpy(moved, storage, sizeof storage);
    EXPECT(digits_frame_push(moved, PIXELS, 40), DIGITS_ERROR_NOT_STARTED);
    for (int row = 0; row < 12; row++) {
        EXPECT(digits_frame_push(storage, PIXELS + 40 * row, 40), 0);
    }
    EXPECT(digits_frame_push(storage, PIXELS, 40), DIGITS_ERROR_FRAME);
    EXPECT(digits_frame_finish(storage, NULL), DIGITS_ERROR_NULL);
    EXPECT(digits_frame_finish(storage, &result), 0);
    SHOW(result, DIGITS_CLASSES);
    EXPECT(digits_frame_finish(storage, &result), DIGITS_ERROR_NOT_STARTED);

    EXPECT(digits_frame_start(storage, sizeof storage - 1, &frame), DIGITS_ERROR_LENGTH);
    EXPECT(digits_frame_start((char *)storage + 1, sizeof storage, &frame), DIGITS_ERROR_ALIGNMENT);
    EXPECT(digits_frame_start(storage, sizeof storage, NULL), DIGITS_ERROR_NULL);
    EXPECT(digits_classify_frame(storage, sizeof storage, &frame, PIXELS, 479, &result),
           DIGITS_ERROR_LENGTH);
    frame.left = 21;
    EXPECT(digits_frame_start(storage, sizeof storage, &frame), DIGITS_ERROR_FRAME);
    frame.left = 0;
    frame.format = NULL;
    EXPECT(digits_frame_start(storage, sizeof storage, &frame), DIGITS_ERROR_NULL);
}

static void row(void) {
    float values[SENSOR_INPUTS];
    sensor_result result;
    memcpy(values, VALUES, sizeof values);
    EXPECT(sensor_classify_row(values, &result), 0);
    SHOW(result, SENSOR_CLASSES);
    static uint32_t work[SENSOR_ROW_BYTES / 4];
    EXPECT(sensor_classify_row_in(work, sizeof work - 1, values, &result), SENSOR_ERROR_LENGTH);
    EXPECT(sensor_classify_row_in(work, sizeof work, values, &result), 0);
    SHOW(result, SENSOR_CLASSES);
    EXPECT(sensor_classify_row((void *)((char *)storage + 1), &result), SENSOR_ERROR_ALIGNMENT);
    values[2] = NAN;
    EXPECT(sensor_classify_row(values, &result), SENSOR_ERROR_VALUE);

    for (int index = 0; index < SENSOR_CLASSES; index++) {
        printf("%s\n", sensor_label(index));
    }
    EXPECT(sensor_label(-1) == NULL && sensor_label(SENSOR_CLASSES) == NULL, 1);
}

int main(void) {
    picture();
    frames();
    row();
    EXPECT(digits_self_test(), 0);
    EXPECT(sensor_self_test(), 0);
    return 0;
}
