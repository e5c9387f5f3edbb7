// A small language of doubles: its syntax tree, and the three things done with it.
#ifndef LANGUAGE_H
#define LANGUAGE_H

enum { LONGEST_PROGRAM = 1000, VARIABLES = 26 };

// The operators + - * / < and ; are their own characters.
enum { NUMBER = 256, VARIABLE, ASSIGN, NEGATE, CALL, REPEAT };

typedef struct {
  const char *name;  // libdevice has it as __nv_<name>.
  double (*on_cpu)(double);
} Function;

typedef struct Node {
  int kind;
  const struct Node *left, *right;  // A node with one operand has it on the left.
  double number;                    // The value of a NUMBER; the count of a REPEAT.
  int variable;                     // Of VARIABLE and ASSIGN: 0 for a.
  const Function *function;         // Of a CALL.
  double steps;                     // How many nodes one evaluation visits.
} Node;

// Refuses the text, with the place, if it is no program.
const Node *parse(const char *text);

// A whole module of NVVM IR, whose kernel is map(out, x, y, n).
const char *generate(const Node *program);

double interpret(const Node *program, double x, double y);

#endif
