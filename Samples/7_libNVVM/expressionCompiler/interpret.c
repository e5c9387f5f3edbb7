// Evaluates the syntax tree on the CPU: the reference for the compiled code.
#include "language.h"

static double evaluate(const Node *node, double *variables) {
  if (node->kind == NUMBER) return node->number;
  if (node->kind == VARIABLE) return variables[node->variable];
  double left = evaluate(node->left, variables);
  double right = node->right ? evaluate(node->right, variables) : 0;
  switch (node->kind) {
    case ASSIGN:
      return variables[node->variable] = left;
    case NEGATE:
      return -left;
    case CALL:
      return node->function->on_cpu(left);
    case REPEAT:
      for (int i = 1; i < node->number; i++) left = evaluate(node->left, variables);
      return left;
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    case '<':
      return left < right;
    default:  // ';'
      return right;
  }
}

double interpret(const Node *program, double x, double y) {
  double variables[VARIABLES] = {['x' - 'a'] = x, ['y' - 'a'] = y};
  return evaluate(program, variables);
}
