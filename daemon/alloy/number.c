/* Integers in many lanes at once. They behave as the Analyzer's do when overflow is allowed. */
#include "alloy/rel.h"

int number_wrap(int value, int width)
{
    int half = 1 << (width - 1);

    return (int)(((guint)value + half) & (2 * half - 1)) - half;
}

void number_add(Number *number, const Number *addend, Lanes lanes)
{
    Lanes carry = 0;

    for (int i = 0; i < number->width; i++) {
        Lanes a = number->bits[i], b = addend->bits[i] & lanes;

        number->bits[i] = a ^ b ^ carry;
        carry = (a & b) | (carry & (a ^ b));
    }
}

static void add_constant(Number *number, int value, Lanes lanes)
{
    Number addend = {.width = number->width};

    for (int i = 0; i < number->width; i++)
        addend.bits[i] = (guint)value >> i & 1 ? ALL_LANES : 0;
    number_add(number, &addend, lanes);
}

Number number_sum(Rel set, int width)
{
    Number number = {.width = width};
    Lanes seen = 0;

    for (gsize i = 0; i < set.count && set.cells[i].tuple < INT_ATOMS; i++) {
        int value = INT_OF_ATOM(set.cells[i].tuple);
        Lanes lanes = set.cells[i].lanes;

        if ((seen & lanes) != 0)
            add_constant(&number, value, lanes);
        else
            for (int bit = 0; bit < width; bit++)
                number.bits[bit] |= (guint)value >> bit & 1 ? lanes : 0;
        seen |= lanes;
    }
    return number;
}

Number number_count(Rel a, int width)
{
    Number number = {.width = width};

    for (gsize i = 0; i < a.count; i++) {
        Lanes carry = a.cells[i].lanes;

        for (int bit = 0; bit < width && carry != 0; bit++) {
            number.bits[bit] ^= carry;
            carry &= ~number.bits[bit];
        }
    }
    return number;
}

Lanes number_less(const Number *a, const Number *b)
{
    Lanes less = 0;

    for (int i = 0; i < a->width; i++) {
        Lanes differs = a->bits[i] ^ b->bits[i];

        less = (less & ~differs) | (differs & (i == a->width - 1 ? a : b)->bits[i]);
    }
    return less;
}

/* Lists the values from `low` up that the bits below `bit` can make, in the lanes that have them.
 */
static void split(Slab *slab, const Number *number, int bit, int low, Lanes lanes)
{
    if (lanes == 0)
        return;
    if (bit-- == 0) {
        rel_single(slab, ATOM_OF_INT(low), lanes);
        return;
    }

    Lanes upper = bit == number->width - 1 ? ~number->bits[bit] : number->bits[bit];

    split(slab, number, bit, low, lanes & ~upper);
    split(slab, number, bit, low + (1 << bit), lanes & upper);
}

Rel number_to_rel(Slab *slab, const Number *number, Lanes lanes)
{
    const Cell *start = slab->next;

    split(slab, number, number->width, -(1 << (number->width - 1)), lanes);
    return (Rel){start, slab->next - start};
}

static int calculate(Op op, int a, int b)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return b != 0 ? a / b : (a < 0) - (a > 0);
    default:
        return b != 0 ? a % b : a;
    }
}

Rel number_calculate(Slab *slab, Op op, Rel a, Rel b, int width, Lanes lanes)
{
    Number left = number_sum(a, width), right = number_sum(b, width), result = {.width = width};

    a = number_to_rel(slab, &left, lanes);
    b = number_to_rel(slab, &right, lanes);
    slab->work += 4 * a.count * b.count;
    for (gsize i = 0; i < a.count; i++)
        for (gsize j = 0; j < b.count; j++) {
            Lanes both = a.cells[i].lanes & b.cells[j].lanes;
            guint value =
                calculate(op, INT_OF_ATOM(a.cells[i].tuple), INT_OF_ATOM(b.cells[j].tuple));

            for (int bit = 0; bit < width && both != 0; bit++)
                result.bits[bit] |= value >> bit & 1 ? both : 0;
        }
    return number_to_rel(slab, &result, lanes);
}
