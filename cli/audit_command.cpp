#include "audit_command.h"

#include <memory>

namespace earmark::cli {

void add_audit(CommandLine& line) {
  const auto request = std::make_shared<api::AuditRequest>();
  CLI::App& audit = line.add(line.root(), "audit", "EER, minDCF and Cllr of a score file", "audit scores.tsv",
                             {Shared::threads}, [request](const api::Settings&) { return api::audit(*request); });
  audit.add_option("SCORES", request->scores, "A table with a header; - is standard input")->required();
  audit.add_option("--column", request->column, "Else llr, else score")->type_name("NAME");
  audit
      .add_option_function<std::string>(
          "--direction",
          [request](const std::string& way) {
            request->direction = way == "lower" ? Direction::lower : Direction::higher;
          },
          "Which way is more alike")
      ->check(CLI::IsMember({"higher", "lower"}));
}

}  // namespace earmark::cli
