// Stands in for as much of Arduino's core as an exported sketch uses, and runs its loop once.
#include <stdio.h>

static struct {
    void begin(long) {}
    explicit operator bool() { return true; }
    void print(const char *text) { printf("%s", text); }
    void println(const char *text) { printf("%s\n", text); }
    void println(int number) { printf("%d\n", number); }
} Serial;

inline void delay(unsigned long) {}
inline unsigned long millis() { return 0; }

#include "Classify.ino"

int main() {
    setup();
    loop();
}
