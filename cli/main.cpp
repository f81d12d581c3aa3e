#include "commands.h"

int main(int count, char** arguments) { return earmark::cli::run(count, arguments); }
