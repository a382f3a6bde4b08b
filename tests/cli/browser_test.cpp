// The reports as headless Chromium lays them out and runs them.
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;

class Browser : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "Chromium is not installed";
  }

  /// What a script returns on r.html.
  json evaluate(const std::string& script) {
    write("probe.html", read("r.html") + "<script>const all = s => [...document.querySelectorAll(s)];" +
                            "const found = (() => {" + script + "})();" +
                            "document.documentElement.textContent = '\\n' + JSON.stringify(found) + '\\n';</script>");
    return json::parse(
        output_of("chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile --window-size=1200,900 "
                  "--host-resolver-rules='MAP * ~NOTFOUND' --log-level=3 --dump-dom probe.html | grep '^[[{]'"));
  }
};

TEST_F(Browser, FiltersTheOverviewAndThePlots) {
  output_of("propsynth enzyme.xml -o p.json --report r.html");
  EXPECT_EQ(evaluate("const input = all('input')[0]; input.value = 'PRODUCT';"
                     "input.dispatchEvent(new Event('input', {bubbles: true}));"
                     "return ['tbody tr', 'section'].map(s => all(s).filter(e => e.offsetParent).length);"),
            json({1, 1}));
}

TEST_F(Browser, DrawsFiveHundredSpeciesInsideThePageWithNothingFetched) {
  std::string species;
  std::string reactions;
  for (int i = 1; i <= 500; ++i) {
    species += fmt::format("{0} <img/src=x>{0} {0}\n", i);
    reactions += fmt::format("{0} {0} 0 1\n", i);
  }
  write("many.net",
        fmt::format("begin species\n{}end species\nbegin reactions\n{}end reactions\n", species, reactions));
  output_of("propsynth many.net --kind guard --time 5 -q -o p.json --report r.html");
  const json found = evaluate(R"(
    const fills = line => line.getBBox().width > 350 && line.getBBox().height > 150;
    return {curves: all('polyline').filter(fills).length, images: all('img').length,
            fetched: performance.getEntriesByType('resource').length,
            spills: document.documentElement.scrollWidth > innerWidth};)");
  EXPECT_EQ(found, (json{{"curves", 500}, {"images", 0}, {"fetched", 0}, {"spills", false}}));
}

TEST_F(Browser, SavesAPlotAndUnfoldsForPrinting) {
  output_of("propsynth enzyme.xml --species P --report r.html");
  const json found = evaluate(R"(
    const found = {};
    URL.createObjectURL = blob => { found.type = blob.type; return '#'; };
    HTMLAnchorElement.prototype.click = function () { found.file = this.download; };
    all('.save')[0].click();
    dispatchEvent(new Event('beforeprint'));
    return {...found, folded: all('details:not([open])').length};)");
  EXPECT_EQ(found, (json{{"type", "image/svg+xml"}, {"file", "P (Product).svg"}, {"folded", 0}}));
}

TEST_F(Browser, SortsTheIndexByNumber) {
  output_of("propsynth batch . -o results --report r.html");
  const json found = evaluate(R"(
    const sorted = () => (all('.sort')[4].click(), all('tbody tr').map(row => +row.cells[4].textContent));
    return [sorted(), sorted()];)");
  EXPECT_TRUE(std::ranges::is_sorted(found[0].get<std::vector<int>>()));
  EXPECT_TRUE(std::ranges::is_sorted(found[1].get<std::vector<int>>(), std::greater()));
  EXPECT_NE(found[0], found[1]);
}

}  // namespace
}  // namespace propsynth::cli
