/* Classifies pixels at every alignment, on a core that faults on each unaligned load. */
#include "check.h"
#include "plain.h"

static uint32_t storage[PLAIN_FRAME_BYTES / 4];

/* CCR.UNALIGN_TRP. newlib makes unaligned loads, so it is set only around the library's calls. */
static void trap(uint32_t is_on) {
    volatile uint32_t *control = (volatile uint32_t *)0xE000ED14;
    *control = (*control & ~8u) | is_on << 3;
    __asm__ volatile("dsb\n isb" ::: "memory");
}

int main(void) {
    static const plain_format *const formats[] = {
        PLAIN_GREY, PLAIN_RGB565, PLAIN_RGB565_BE, PLAIN_RGB888, PLAIN_YUV422, PLAIN_UYVY,
        PLAIN_BGR888,
    };
    plain_result result;
    for (int offset = 0; offset < 4; offset++) {
        trap(1);
        EXPECT(plain_classify(PIXELS + offset, &result), 0);
        trap(0);
        SHOW(result, PLAIN_CLASSES);
        for (size_t at = 0; at < COUNT(formats); at++) {
            plain_frame frame = {.format = formats[at], .width = 106, .height = 3, .stride = 319};
            trap(1);
            EXPECT(plain_classify_frame(storage, sizeof storage, &frame, PIXELS + offset, 1000, &result), 0);
            trap(0);
            SHOW(result, PLAIN_CLASSES);
        }
    }
    return 0;
}
