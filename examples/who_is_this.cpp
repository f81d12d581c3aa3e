// Enrolls one person, and says of each further file who speaks in it.
#include <earmark/earmark.h>

#include <iostream>
#include <stdexcept>

int main(int count, char** arguments) try {
  if (count < 5) throw std::runtime_error("usage: who_is_this STORE NAME THEIR_RECORDING FILE...");
  earmark::SessionOptions options;
  options.store = arguments[1];
  const earmark::Session session(options);
  session.enroll(arguments[2], {arguments[3]});
  std::cout.precision(17);
  for (int i = 4; i < count; ++i) {
    for (const earmark::Reply& reply : session.identify(arguments[i]))
      std::cout << reply.speaker.value_or("unknown") << '\t' << reply.llr.value_or(0) << '\t' << reply.reason << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
