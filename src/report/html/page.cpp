#include "page.hpp"

#include <fmt/format.h>

#include "report/markup.hpp"

namespace propsynth::report {
namespace {

Markup texts(std::span<const std::string> values) {
  Markup list = Markup::type::list;
  for (const std::string& value : values) list.push_back(value.empty() ? Markup("") : text(value));
  return list;
}

/// So that no file's name is taken for a scheme, a query or a fragment.
std::string link_to(std::string_view file) {
  std::string link;
  for (const unsigned char c : file)
    link += std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_' ? std::string(1, static_cast<char>(c))
                                                                                 : fmt::format("%{:02X}", c);
  return link;
}

Markup table(const Index& index) {
  if (index.rows.empty()) return false;
  Markup rows = Markup::type::list;
  for (const auto& [cells, file, failed, card] : index.rows)
    rows.push_back(object({{"first", text(cells.at(0))},
                           {"cells", texts(std::span(cells).subspan(1))},
                           {"link", text(card ? fmt::format("#card-{}", *card) : link_to(file))},
                           {"failed", failed}}));
  return object({{"header", texts(index.header)}, {"rows", rows}});
}

Markup markup(const Card& card, std::size_t number) {
  Markup entries = Markup::type::list;
  for (const Entry& entry : card.entries) {
    entries.push_back(object({{"tag", text(entry.tag)},
                              {"sentence", text(entry.sentence)},
                              {"formula", text(entry.formula)},
                              {"evidence", text(entry.evidence)},
                              {"message", text(entry.message)},
                              {"replay", text(entry.replay)},
                              {"failed", entry.failed}}));
  }
  return object({{"heading", text(card.plot.title)},
                 {"number", std::to_string(number)},
                 {"change", text(card.change)},
                 {"figures", text(card.figures)},
                 {"entries", entries},
                 {"svg", card.plot.series.empty() ? Markup(false) : Markup(to_svg(card.plot))}});
}

}  // namespace

std::string page(const Index& head, std::span<const std::string> notes, std::span<const Card> cards) {
  Markup list = Markup::type::list;
  for (const Card& card : cards) list.push_back(markup(card, &card - cards.data()));
  return render(Page::report, object({{"title", text(head.title)},
                                      {"headlines", texts(head.headlines)},
                                      {"summary", text(head.summary)},
                                      {"notes", texts(notes)},
                                      {"table", table(head)},
                                      {"cards", list}}));
}

std::string index_html(const Index& index) { return page(index, {}, {}); }

}  // namespace propsynth::report
