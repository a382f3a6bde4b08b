#include "markup.hpp"

#include "pages.inc"
#include "propsynth/report/text.hpp"

namespace propsynth::report {

Markup text(std::string_view value) { return value.empty() ? Markup(false) : Markup(printable(value)); }

std::string render(Page page, const Markup& values) {
  return kainjow::mustache::mustache(page == Page::plot ? plot_page : report_page).render(values);
}

}  // namespace propsynth::report
