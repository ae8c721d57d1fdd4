/* What instrumented code calls. The runner puts this before each such file, so it must suit any
 * standard of C, and leave no name behind that a project might use. */
#pragma once

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* Records that a block ran, and spends a unit of fuel. With none left, it ends the process. */
void darn_hit(unsigned probe);

/* Records a branch, and spends nothing. */
void darn_mark(unsigned probe);

/* The choice in force at a site; 0 is the original text. */
unsigned darn_site(unsigned site);

/* One visit to a lens, which evaluates a condition for each variant of a convoy:
 *
 *     darn_catch(darn_visit());
 *     while ((variant = darn_next()) >= 0)
 *         darn_tell(the variant's condition);
 *     darn_value();
 *
 * A fault in any but the first condition resumes after darn_catch(). That is _setjmp() by a name
 * that the compiler does not know, which spares it an analysis that only optimized code needs. */
void *darn_visit(void);
int darn_catch(void *place) __asm__("_setjmp");
int darn_next(void);
void darn_tell(int value);
int darn_value(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
