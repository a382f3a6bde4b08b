#include <fmt/format.h>

#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "propsynth/report/check_report.hpp"
#include "propsynth/report/text.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {

std::string check_junit(const CheckReport& findings) {
  using boost::property_tree::ptree;
  const analysis::Check& check = findings.check;
  ptree root;
  ptree& suite = root.add("testsuites.testsuite", "");
  suite.put("<xmlattr>.name", printable(check.model.file));
  suite.put("<xmlattr>.tests", check.results.size());
  suite.put("<xmlattr>.failures", check.results.size() - check.count(properties::Verdict::holds));
  suite.put("<xmlattr>.errors", 0);
  for (const analysis::Result& result : check.results) {
    const properties::Property& property = result.property;
    ptree& test = suite.add("testcase", "");
    test.put("<xmlattr>.classname", printable(check.model.file));
    test.put("<xmlattr>.name", printable(label(result)));
    if (result.holds()) continue;
    std::string details =
        property.description.empty() ? "" : fmt::format("Expected: {}\n", printable(property.description));
    details += fmt::format("Formula: {}\nSatisfied: {}\n", printable(property.formula), tally(check, result));
    if (can_replay(findings, result)) details += fmt::format("Replay: {}\n", printable(findings.replay(result)));
    ptree& failure = test.add("failure", details);
    failure.put("<xmlattr>.type", std::string(name(result.evidence.verdict)));
    failure.put("<xmlattr>.message", printable(result.message.empty() ? tally(check, result) : message(result)));
  }
  std::ostringstream text;
  write_xml(text, root, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  return text.str();
}

}  // namespace propsynth::report
