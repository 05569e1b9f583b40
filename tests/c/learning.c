/* Teaches a model two classes, forgets them, and restores them. */
#include "check.h"
#include "digits.h"

static uint32_t learner[DIGITS_LEARNER_BYTES / 4];
static uint8_t state[DIGITS_STATE_BYTES];

int main(void) {
    const digits_frame frame = {.format = DIGITS_RGB565, .width = 20, .height = 12};
    digits_learner_result result;
    EXPECT(digits_learner_refit(learner), DIGITS_ERROR_NOT_STARTED);
    EXPECT(digits_learner_start(learner, sizeof learner - 4), DIGITS_ERROR_LENGTH);
    EXPECT(digits_learner_start(learner, sizeof learner), 0);
    EXPECT(digits_frame_push(learner, PIXELS, 40), DIGITS_ERROR_NOT_STARTED);
    EXPECT(digits_learner_restore(learner, state, sizeof state), DIGITS_ERROR_NO_STATE);
    EXPECT(digits_learner_learn(learner, "", PIXELS), DIGITS_ERROR_LABEL);
    EXPECT(digits_learner_learn(learner, "\377", PIXELS), DIGITS_ERROR_LABEL);
    EXPECT(digits_learner_learn(learner, NULL, PIXELS), DIGITS_ERROR_NULL);

    EXPECT(digits_learner_learn(learner, "noise", PIXELS), 0);
    EXPECT(digits_learner_learn_frame(learner, "frame", &frame, PIXELS, 480), 0);
    EXPECT(digits_learner_refit(learner), 0);
    EXPECT(digits_learner_classify(learner, PIXELS, &result), 0);
    SHOW(result, DIGITS_CLASSES + 2);
    EXPECT(result.scores[DIGITS_CLASSES + 2] == INT32_MIN, 1);

    EXPECT(digits_learner_save(learner, state, 100), DIGITS_ERROR_LENGTH);
    printf("%d\n", digits_learner_save(learner, state, sizeof state));
    EXPECT(digits_learner_start(learner, sizeof learner), 0);
    EXPECT(digits_learner_classify(learner, PIXELS, &result), 0);
    EXPECT(result.scores[DIGITS_CLASSES] == INT32_MIN, 1);
    EXPECT(digits_learner_restore(learner, state, sizeof state), 0);
    EXPECT(digits_learner_classify_frame(learner, &frame, PIXELS, 480, &result), 0);
    SHOW(result, DIGITS_CLASSES + 2);
    state[40] ^= 1;
    EXPECT(digits_learner_restore(learner, state, sizeof state), DIGITS_ERROR_STATE);
    return 0;
}
