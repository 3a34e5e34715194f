// An array of negative size does not compile.
#define HOLDS(condition)                 \
    {                                    \
        int holds[(condition) ? 1 : -1]; \
    }
