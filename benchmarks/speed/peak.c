/* Prints the int8 operations a second of one core that multiplies and never touches memory. */
#include <stdio.h>
#include <time.h>

/* Sixteen sums that do not wait for each other. Each takes 64 products and 64 additions. */
#define SUMS "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define ROUNDS 20000000L

int main(void) {
    clock_t start = clock();
    for (long round = 0; round < ROUNDS; round++)
        __asm__ volatile(".irp n," SUMS "\n vpdpbusd %zmm16, %zmm17, %zmm\\n\n .endr");
    printf("%f\n", 16 * 128.0 * ROUNDS * CLOCKS_PER_SEC / (clock() - start));
}
