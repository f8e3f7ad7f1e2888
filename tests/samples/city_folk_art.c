#include "tests/samples/city_folk_art.h"

#include <math.h>

/* The distance from the middle of a cell of `size` pixels, along one axis. */
static double from_middle(int at, int size)
{
    return (at + 64 * size) % size - (size - 1) / 2.0;
}

/* Shifts every other row of cells by half a cell. */
static int staggered(int x, int y, int width, int height)
{
    return x + y / height % 2 * width / 2;
}

static unsigned tartan(int x, int y)
{
    static const char threads[] = "0000110222320110";
    unsigned warp = (unsigned)threads[x % 16] - '0', weft = (unsigned)threads[y % 16] - '0';
    static const unsigned blends[4][4] = {{0, 4, 5, 6}, {4, 1, 7, 8}, {5, 7, 2, 8}, {6, 8, 8, 3}};
    return blends[warp][weft];
}

static unsigned gingham(int x, int y)
{
    return (unsigned)((x + 2) / 4 % 2 + (y + 2) / 4 % 2);
}

static unsigned waves(int x, int y)
{
    for (int row = y / 8 + 1;; row--) {
        double radius = hypot(from_middle(x + row % 2 * 8, 16), y - row * 8 - 3.5);
        if (radius < 9.6)
            return (unsigned)(radius / 1.6);
    }
}

static unsigned flowers(int x, int y)
{
    double u = from_middle(staggered(x, y, 16, 16), 16), v = from_middle(y, 16);
    double radius = hypot(u, v), petal = 5.1 + 1.9 * cos(5 * atan2(u, -v));
    if (radius < petal)
        return radius < 1.8 ? 3 : radius < 3 ? 2 : 1;
    return hypot(8 - fabs(u), v) < 1 ? 4 : 0;
}

static unsigned hearts(int x, int y)
{
    double u = fabs(from_middle(staggered(x, y, 16, 16), 16)), v = from_middle(y, 16);
    if (hypot(u - 3, v + 2) < 3.2 || (v > -1 && u + v < 6.5))
        return y < 16 ? 1 : 2;
    return 0;
}

static unsigned sunset(int x, int y)
{
    if (y > 25 + 2 * sin(x / 5.0 + 2))
        return 8;
    if (y > 21 + 2.5 * sin(x / 4.0))
        return 7;
    if (hypot(x - 15.5, y - 17) < 7.5)
        return 6;
    return (unsigned)((y + (x + y) % 2) / 5);
}

static unsigned clouds(int x, int y)
{
    double u = from_middle(staggered(x, y, 32, 16), 32), v = from_middle(y, 16);
    bool cloud = hypot(u, v) < 5.5 || hypot(fabs(u) - 6.5, v - 2) < 3.8;
    return !cloud || v > 5 ? 0 : v > 3 ? 3 : y < 16 ? 1 : 2;
}

/* Front and back above, and the sleeves below. */
static unsigned sailor_shirt(int x, int y)
{
    double u = fabs(from_middle(x, 32)), collar = x < 32 ? 14 - u : u < 12 ? 12 : 0;
    if (x < 32 && y > 11 && y < 23 && u < fabs(y - 14.0) / 2 + 1)
        return 2;
    if (y < collar)
        return fabs(y - collar + 3) < 0.6 ? 0 : 1;
    return y > 57 ? 2 : y % 6 < 2 ? 3 : 0;
}

static unsigned argyle(int x, int y)
{
    double reach = fabs(from_middle(x, 16)) + fabs(from_middle(y, 16));
    if ((x + y) % 16 == 15 || (x - y + 32) % 16 == 0)
        return y % 2 ? 3 : reach < 8;
    return reach >= 8 ? 0 : (x / 16 + y / 16) % 2 ? 1 : 2;
}

static unsigned rainbow(int x, int y)
{
    return (unsigned)(y + (int)fabs(from_middle(x, 16))) / 3 % 6;
}

static unsigned bricks(int x, int y)
{
    int along = staggered(x, y, 16, 8);
    if (y % 8 == 7 || along % 16 == 15)
        return 0;
    return y % 8 == 0 ? 4 : 1 + (unsigned)(along / 16 % 2 + y / 8) % 3;
}

static unsigned stars(int x, int y)
{
    double u = from_middle(staggered(x, y, 16, 16) + 4, 16), v = from_middle(y, 16);
    double reach = sqrt(fabs(u + 0.5)) + sqrt(fabs(v + 0.5));
    return reach < 1.5 ? 2 : reach < 2.5 ? 1 : (x * 7 + y * y * 3) % 53 == 0 ? 3 : 0;
}

static unsigned dots(int x, int y)
{
    return hypot(from_middle(staggered(x, y, 16, 8), 16), from_middle(y, 8)) < 3.2;
}

static unsigned melon(int x, int y)
{
    double radius = hypot(x - 15.5, y - 9);
    if (y < 9 || radius > 15)
        return 0;
    if (radius > 11.5)
        return radius > 13.8 ? 1 : radius > 12.6 ? 2 : 3;
    return radius < 10 && y % 4 > 1 && y > 10 && staggered(x, y, 6, 4) % 6 == 1 ? 5 : 4;
}

static unsigned quilt(int x, int y)
{
    int u = (int)fabs(from_middle(x, 32)), v = (int)fabs(from_middle(y, 32));
    return (unsigned)(u + v) / 4 % 5;
}

static unsigned candy(int x, int y)
{
    return (unsigned)"0000011121110000"[(x + y) % 16] - '0';
}

const struct art city_folk_art[ART_COUNT] = {
    {"tartan",
     tartan,
     {0xD0342C, 0x14284B, 0x1E6B45, 0xFFD84A, 0x7A2C3C, 0x77502F, 0xEE8A3A, 0x184A48, 0x93A048}},
    {"daisies", flowers, {0x58B368, 0xFFFFFF, 0xFFF3C4, 0xFFB627, 0xC8F0A0}},
    {"waves", waves, {0xFFFFFF, 0x2F7FC8, 0xA8DDF5, 0x1C5BA6, 0xE8F8FF, 0x123C7A}},
    {"hearts", hearts, {0xFFE3EA, 0xE8365D, 0xFF85A6}},
    {"sunset",
     sunset,
     {0x51348C, 0x92479B, 0xD95C8C, 0xFA8268, 0xFFB45C, 0xFFD070, 0xFFF3B0, 0x5B3A7E, 0x2C2352}},
    {"gingham", gingham, {0xFFFBEA, 0xFFE08A, 0xF7B32B}},
    {"clouds", clouds, {0x6EC3F5, 0xFFFFFF, 0xFFFFFF, 0xD3ECFC}},
    {"sailor shirt", sailor_shirt, {0xFAFAF5, 0x1D3266, 0xE23B3B, 0x5B8FD6}, .pro = true},
    {"argyle", argyle, {0x27405E, 0x4FA3A5, 0xE07A5F, 0xF4F1DE}},
    {"rainbow", rainbow, {0xF25C54, 0xF9A03F, 0xFBE264, 0x6CC56B, 0x4DA3E8, 0x9A6FD8}},
    {"brick path", bricks, {0xE6D9C3, 0xB5533C, 0xC66A4A, 0xA04633, 0xD98A68}},
    {"night sky", stars, {0x1A2151, 0xFFD75E, 0xFFFBE0, 0x8FA0E8}},
    {"toadstool", dots, {0xDD3B32, 0xFFF8EC}},
    {"melon", melon, {0xFFF2C9, 0x1F7A3D, 0x7CC95A, 0xF4FFE0, 0xF5505F, 0x3A2222}},
    {"quilt", quilt, {0xFFD166, 0xEF476F, 0xFFF6E5, 0x06B893, 0x11618A}},
    {"peppermint", candy, {0xFFFDF8, 0x54CFAE, 0xF2668B}},
    {"blossom", flowers, {0x3D3A78, 0xFFC2D9, 0xFF8FB8, 0xFFF0A8, 0x9C98E0}},
    {"picnic", gingham, {0xFFFFFF, 0xF5A3A0, 0xDC3F3A}},
    {"forest plaid",
     tartan,
     {0x2E7D4F, 0x10261C, 0x23508C, 0xF5F0DC, 0x1E5236, 0x28676E, 0x92B796, 0x1A3B54, 0x8CA0B4}},
    {"koi pond", waves, {0xFFF6E5, 0xF2703C, 0xFFD2A0, 0xD9482B, 0xFFF0DC, 0x8C2A1E}},
};
