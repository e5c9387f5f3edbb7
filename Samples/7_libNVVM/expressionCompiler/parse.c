// A recursive-descent parser, with one function for each rule of the grammar in README.md.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "language.h"
#include "sample.h"

// All are exactly rounded, so the GPU and the CPU must agree to the last bit.
static const Function functions[] = {{"sqrt", sqrt}, {"fabs", fabs}, {"floor", floor}};

static const char *start, *next;

static _Noreturn void expected(const char *what) {
  sample_refuse("--program needs %s at character %td", what, next - start + 1);
}

static bool take(const char *word) {
  while (isspace((unsigned char)*next)) next++;
  if (strncmp(next, word, strlen(word)) != 0) return false;
  next += strlen(word);
  return true;
}

static const Node *make(Node node) {
  node.steps = 1 + (node.left ? node.left->steps : 0) + (node.right ? node.right->steps : 0);
  if (node.kind == REPEAT) node.steps *= node.number;
  return memcpy(host_alloc(1, sizeof node), &node, sizeof node);
}

static const Node *sequence(void);

static const Node *in_parentheses(void) {
  if (!take("(")) expected("a number, a name or '('");
  const Node *inner = sequence();
  if (!take(")")) expected("an operator or ')'");
  return inner;
}

static double number(void) {
  char *end;
  double value = strtod(next, &end);
  if (end == next || !isfinite(value)) expected("a finite number");
  next = end;
  return value;
}

static const Node *factor(void) {
  if (take("-")) return make((Node){.kind = NEGATE, .left = factor()});
  if (take("repeat")) {
    double count = number();
    if (count < 1 || count > 1e6 || count != floor(count)) expected("a count from 1 to 1e6");
    return make((Node){.kind = REPEAT, .number = count, .left = in_parentheses()});
  }
  for (const Function *f = functions; f < functions + COUNT(functions); f++) {
    if (take(f->name)) return make((Node){.kind = CALL, .function = f, .left = in_parentheses()});
  }
  if (*next == '.' || isdigit((unsigned char)*next)) {
    return make((Node){.kind = NUMBER, .number = number()});
  }
  if (*next < 'a' || *next > 'z') return in_parentheses();
  if (isalpha((unsigned char)next[1])) expected("sqrt, fabs, floor, repeat or a single letter");
  return make((Node){.kind = VARIABLE, .variable = *next++ - 'a'});
}

// Operands joined from left to right by any of these operators.
static const Node *chain(const Node *(*operand)(void), const char *operators) {
  const Node *left = operand();
  while (take("") && *next && strchr(operators, *next)) {
    int kind = (unsigned char)*next++;
    left = make((Node){.kind = kind, .left = left, .right = operand()});
  }
  return left;
}

static const Node *product(void) { return chain(factor, "*/"); }
static const Node *sum(void) { return chain(product, "+-"); }

static const Node *statement(void) {
  const Node *left = chain(sum, "<");
  if (left->kind != VARIABLE || !take("=")) return left;
  return make((Node){.kind = ASSIGN, .variable = left->variable, .left = statement()});
}

static const Node *sequence(void) { return chain(statement, ";"); }

const Node *parse(const char *text) {
  // This bounds the depth of every recursion, and the length of the IR.
  if (strlen(text) > LONGEST_PROGRAM) {
    sample_refuse("--program may have %d characters at most", LONGEST_PROGRAM);
  }
  start = next = text;
  const Node *program = sequence();
  if (*next) expected("an operator");
  return program;
}
