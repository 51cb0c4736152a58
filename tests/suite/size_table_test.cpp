#include <gmock/gmock.h>

#include "tests/suite/suite_ids.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using test::ids_of_patterns;
using test::ids_of_suite;
using test::usage_error_of;
using Strings = std::vector<std::string>;
using Table = std::vector<std::pair<std::string, std::string>>;

void expect_same(const Strings& texts, const Strings& patterns) {
  for (const auto& text : texts) {
    Strings ids;
    EXPECT_EQ(usage_error_of([&] { ids = ids_of_suite(text); }), "") << text;
    EXPECT_EQ(ids, ids_of_patterns(patterns)) << text;
  }
}

void expect_refusals(const Table& table) {
  for (const auto& row : table) {
    EXPECT_THAT(usage_error_of([&] { ids_of_suite(row.first); }), testing::StartsWith("s:" + row.second)) << row.first;
  }
}

TEST(SizeTable, AnySeparatorAndAnyHeaderGiveNxAsTheSlowestAxis) {
  expect_same({"nx,ny,nz\n64,32,16\n4099,,\n512,8,", "NX;NY;NZ\n\"64\";\"32\";\"16\"\n4099\n512;8",
               "nz\tny\tnx\n16\t32\t64\n\t\t4099\n\t8\t512",
               "| nx | ny | nz |\n|---|--:|---|\n| 64 | 32 | 16 |\n| 4099 | | |\n| 512 | 8 | - |",
               "  nx    ny   nz\n  64    32   16\n4099\n 512     8", "nx,ny,nz #ours\n64,32,16\n4099\n512,8",
               "nx ny nz # ours\n64 32 16\n4099\n512 8", "sep=\"\n\"nx\",ny,nz\n64,32,16\n4099\n512,8",
               "| # | nx | ny | nz |\n| 1 | 64 | 32 | 16 |\n| 2 | 4099 | | |\n| 3 | 512 | 8 | |",
               "sep=;\n;N_x (px); n y [points];Nz;\n;[px];[px];-;\n;64;32;16;\n;;;;\n;4099;;;\n;512;8;;",
               ",nx,ny,nz\n0,64,32.0,16.0\n1,4099,,\n2,512,8.0,",
               "\"\",\"x\",\"y\",\"z\"\n\"1\",64,32,16\n\"2\",4099,NA,NA\n\"3\",512,8,NA",
               "#;nx;ny;nz\n1;64;32;16\n2;4099;;\n3;512;8;", "rank,nx,ny,nz\n3,64,32,16\n1,4099,1,1\n2,512,8,1",
               "name;size\na;64 × 32 × 16\nb;4099,00\nc;(512, 8)",
               "```\nnx,ny,nz\n2^6,32,16 # cube, small\n# 1D\n2^12 + 3\n#8,8\n512x8\n```"},
              {"64x32x16", "4099", "512x8"});
}

TEST(SizeTable, WidthIsTheFastestAxisInAnyColumn) {
  expect_same({"depth,height,width\n64,32,16\n,,4099\n,512,8", "Width (px);Height (px);Depth\n16;32;64\n4099\n8;512",
               "cols,slices,rows\n16,64,32\n4099,,\n8,,512", "w h d\n16 32 64\n4099\n8 512",
               "rank,width,height,depth\n3,16,32,64\n1,4099,1,1\n2,8,512,1",
               "depth  height  width\n   64      32     16\n                4099\n          512      8"},
              {"64x32x16", "4099", "512x8"});
}

TEST(SizeTable, ImageAxesInAnUncertainOrderAreRefused) {
  expect_refusals({{"nx,height\n8,4", R"(1: "nx" and "height" name axes in two ways)"},
                   {"length,width\n8,4", R"(1: "length" and "width" name axes in two ways)"},
                   {"width,cols\n8,4", R"(1: "width" and "cols" name the same)"},
                   {"width,height,depth\n8,,4", "2: the row has a depth but no height"},
                   {"width,height\n1920x1080,", "2: the row has a shape where one axis belongs"},
                   {"Depth: 8\nwidth,height\n8,4", "1: \"Depth\" is set above the header"},
                   {"# width height\n1920 1080", "2: \"1920 1080\" could be one shape, or a row"}});
}

TEST(ShapeList, ShapesReadAsLibrariesPrintThem) {
  expect_same(
      {"(512, 8),\n(4099,),\n[64, 32, 16]", "torch.Size([512, 8])\ntorch.Size([4099])\ntorch.Size([64, 32, 16])",
       "[512   8]\n[4099]\narray([64, 32, 16])", "[(512, 8), (4099,), (64, 32, 16)]", "[[512,8],[4099],[64,32,16]]",
       "[\n  [\n    512,\n    8\n  ],\n  [\n    4099\n  ],\n  [\n    64,\n    32,\n    16\n  ]\n]",
       "SIZES = [\n  (2^9, 8),  # camera (left)\n\n  # (1, 2),\n  (2^12 + 3,),\n]\n64x32x16",
       "shape,note\n\"(512, 8)\",a\n\"(4099,)\",b\n\"torch.Size([64, 32, 16])\",c",
       "shape;note\n[512,8];a\n[4099];b\ntorch.Size([64, 32, 16]);c", "Shapes\n(512, 8),\n(4099,),\n(64, 32, 16)",
       "\"(512, 8)\"\n\"[4099]\"\n\"[64, 32, 16]\"", "[512, 8]\n[4099]\n[64, 32, 16]"},
      {"512x8", "4099", "64x32x16"});
  expect_same({"[[ 44 100]\n [ 16 384]]", "[44,100]\n(16,384)"}, {"44x100", "16x384"});
  EXPECT_EQ(ids_of_patterns({"(512, 8)"}), ids_of_patterns({"512x8"}));
}

TEST(ShapeList, BracketsThatCouldLoseOrJoinSizesAreRefused) {
  expect_refusals({{"[\n  512,\n  1024\n]", "4: \"512, 1024\" could be one shape or a list of lengths"},
                   {"sizes = [512, 1024]", "1: \"512, 1024\" could be one shape or a list of lengths"},
                   {"sizes = np.array([512, 1024])", "1: \"512, 1024\" could be one shape or a list of lengths"},
                   {"((512, 512), 8)", "1: \"((512, 512), 8)\" has a number beside a shape"},
                   {"[4099, (8, 8)]", "1: \"[4099, (8, 8)]\" has a number beside a shape"},
                   {"8\n[(8, 8),\n(4, 4)", "2: \"[(8, 8),\" has a bracket that is never closed"},
                   {"(8, 8]", "1: \"(8, 8]\" has brackets that do not pair up"},
                   {"[8, 5l2]", "1: \"[8, 5l2]\" has something other than whole numbers"},
                   {"[[null, 8]]", "1: \"[[null, 8]]\" has something other than whole numbers"},
                   {"[1.5, 8]", "1: \"[1.5, 8]\" has something other than whole numbers"},
                   {"(8, -1)", "1: \"(8, -1)\" has something other than whole numbers"},
                   {"(1,024)", "1: \"1x024\" has a size that is 0 or starts with 0"},
                   {"shape;note\n[(8, 8), (4, 4)];a", R"(2: column "shape": "[(8, 8), (4, 4)]" is not one shape)"}});
}

TEST(SizeText, CommaThatProbablyMarksThousandsIsRefused) {
  expect_refusals({{"44,100", "1: \"44,100\" could be the length 44100 or the shape 44x100"},
                   {"44 100", "1: \"44 100\" could be the length 44100"},
                   {"65,521", "1: \"65,521\" could be the length 65521"},
                   {"176,400", "1: \"176,400\" could be the length 176400"},
                   {"14,348,907", "1: \"14,348,907\" could be the length 14348907"}});
  for (const std::string shape : {"96,128", "32,256", "100,100", "480,640", "600,800", "81,125,125", "44, 100"})
    expect_same({shape}, {replace_all(shape, ",", "x")});
  expect_same({"44_100", "44'100", "length,note\n\"44,100\",audio"}, {"44100"});
}

TEST(SizeText, SquareOrCubeIsRefusedWithBothReadings) {
  const std::string cube = "\"508^3\" could be the shape 508x508x508 or the length 131096512";
  expect_refusals({{"508^3", "1: " + cube},
                   {"{7,508}^3", "1: " + cube},
                   {"size,batch\n508^3,2", "2: column \"size\": " + cube},
                   {"nx,ny,nz\n508^3,,", "2: column \"nx\": " + cube},
                   {"64 x 512^2", "1: \"512^2\" could be the shape 512x512 or the length 262144"}});
  expect_same({"2^27\n2^3\n7^3\n10^3\n11^4\n16^2+1\nt/508^3"},
              {"134217728", "8", "343", "1000", "14641", "257", "t/131096512"});
  expect_same({"nx,batch\n8,16^2"}, {"fft/{c2c,r2c,c2r}/{f32,f64}/8/batch=256"});
}

TEST(SuiteText, RefusalQuotesTheLineOnceAsItWasTyped) {
  for (const std::string line : {"2048 X 1,536", "1,024", "(8, 0),", "8 × 512^2  # ours", "T/2^4 ^ 2", "16\u00a0384"}) {
    const auto message = usage_error_of([&] { ids_of_suite("8\n" + line); });
    const auto quoted = '"' + line + '"';
    EXPECT_THAT(message, testing::HasSubstr(quoted));
    EXPECT_EQ(message.find(quoted), message.rfind(quoted)) << message;
  }
  EXPECT_THAT(usage_error_of([] { ids_of_suite("nx;ny\n8;Abc"); }), testing::EndsWith(" The line is \"8;Abc\"."));
}

TEST(SizeTable, TitlesNotesRepeatedHeadersAndTotalsAreNotSizes) {
  expect_same({"Sizes in production;;\n;;\nnx;ny\n64;32\n8;4",
               "3D and 2D sizes for the 2048x2048 camera\nExported,2026-03-01 10:15\nRows,2\nnx,ny\n64,32\n8,4",
               "\"Größen, \"\"neu\"\"\nund alt\"\n2026-03-01\nSize, by project\nnx,ny\n64,32\n8,4",
               "nx,ny\n64,32\n\nSecond sheet\nny;nx\n4;8", "nx,ny\n64,32\n8,4\nTotal,36\nAs agreed last week,",
               "Table 1\nOur sizes in 2026\nnx,ny\nPlanes:,\n64,32\n8,4",
               "Sizes\nReport\nnx,ny,Datum,Art\n64,32,01.03.2026,3D camera\n8,4,2026-03-01T10:15",
               "name,nx,ny\na,64,32\nb,8,4\nTotal:,72,36",
               "note,nx,ny,Kunde,time (ms)\njob #1,64,32,\"a, b\",0.5\n\"#2\",8,4,\"two\nlines\",1",
               "nx   ny   comment\n64   32   the 2 large ones\n8    4"},
              {"64x32", "8x4"});
}

TEST(SizeTable, TitleMayNameADateAVersionOrAGpu) {
  for (const std::string title :
       {"CUDA 12.4", "PIV/FFT sizes", "FFT sizes of 2026", "Sizes on 1 March 2026", "Sizes 2026", "March 2026",
        "Report Q3 2026", "01.03.2026", "FFT sizes for driver 580", "H100 sizes;;", "#| size | why |"}) {
    expect_same({title + "\nnx;ny\n64;32"}, {"64x32"});
  }
  expect_same({"FFT sizes\n64x32", "Sizes:\n64, 32", "#| size | why |\n64,32"}, {"64x32"});
}

TEST(SizeTable, TitleOrRemarkThatCouldBeASizeIsRefused) {
  for (const std::string title : {"Sizes 2048", "2026 FFT sizes"}) {
    expect_refusals({{title + "\nnx;ny\n64;32", "1: \"" + title + "\" is neither"}});
    expect_same({"# " + title + "\nnx;ny\n64;32"}, {"64x32"});
  }
  expect_refusals({{"nx,ny\n8,4\nAs agreed on 01.03.2026,", R"(3: column "nx": "As agreed)"},
                   {"nx,ny\n2D,\n8,4", R"(2: column "nx": "2D" is not a whole number)"},
                   {"sep=:\nnx:ny\n64:32", "2: \"nx:ny\" is neither"}});
}

TEST(SizeTable, LastRowBeforeAnotherHeaderIsNeverATitle) {
  const auto tables = [](const std::string& cell) {
    return "name,size\nfoo,4\nbig solver," + cell + "\nname,size\nz,8";
  };
  expect_same({tables("{64..64}")}, {"4", "64", "8"});
  expect_same({tables("(64x64)")}, {"4", "64x64", "8"});
  expect_refusals({{tables("~4096"), "3: "}, {tables("N=4096"), "3: "}});
}

TEST(SizeTable, SquaresThatHappenToAddUpAreSizes) {
  expect_same({"nx,ny\n1,1\n2,2\n3,3\n6,6"}, {"1x1", "2x2", "3x3", "6x6"});
}

TEST(SizeTable, ShapeInTheCellOfOneAxisIsNeverJoinedIntoALength) {
  const std::string both = "could be the length 128128128 or the shape 128x128x128";
  for (const std::string text : {"nx,ny,nz\n128 128 128", "nx ny nz\n128,128,128", "nx;ny;nz\n128,128,128",
                                 "nx\tny\tnz\n128,128,128", "nx;ny;nz\n128 128 128;;"}) {
    EXPECT_THAT(usage_error_of([&] { ids_of_suite(text); }), testing::HasSubstr(both)) << text;
  }
  expect_same({"nx,ny\n\"16,384\",\n\"262,144\",", "nx;ny\n16 384;\n262\u00a0144;"}, {"16384", "262144"});
}

TEST(SizeTable, BatchIsNotAnAxis) {
  expect_same({"nx,ny,batch\n4099,,8\n64,32,", "Batch size;N;ny\n8;4099\n;64;32",
               "nx    ny  batch size\n4099      8\n64    32", "nx ny batch\n4099 - 8\n64 32 -"},
              {"fft/{c2c,r2c,c2r}/{f32,f64}/4099/batch=8", "64x32"});
}

TEST(SizeTable, WholeNumbersMayCarryMarks) {
  expect_same({"nx,ny\n\"16,384\",512.0", "nx;ny\n16.384;512,00", "nx;ny\n16 384;512", "nx;ny\n16\u202f384,0;512",
               "nx\tny\n16'384\t5.12E+02", "nx|ny\n16,384.00|512", "16384.0;512,0", "1.638400e+04 5.120000e+02"},
              {"16384x512"});
  expect_same({"nx;batch\n1.000.000;", "nx,batch\n\"1,000,000\","}, {"1000000"});
}

TEST(SizeTable, EveryKindOfSpaceReadsAlike) {
  for (const std::string space : {"\u00a0", "\u2009", "\u202f"}) {
    const auto with_space = [&](const char* text) { return replace_all(text, "_", space); };
    expect_same({with_space("64_×_32"), with_space("_\n64x32\n_;_"), with_space("nx;ny\n_64;32_")}, {"64x32"});
    expect_refusals({{with_space("16_384"), "1: \"16 384\" could be the length 16384 or the shape 16x384"}});
  }
}

TEST(SizeTable, ColumnsThatChooseTheTransformAreHonoured) {
  expect_same({"nx,type,precision\n8,R2C,double", "nx,type\n8,CUFFT_D2Z"}, {"fft/r2c/f64/8"});
  expect_same({"nx,dtype,in-place\n8,float32,yes"}, {"fft/{c2c,r2c,c2r}/f32/8/inplace"});
  expect_same({"nx,direction\n8,inverse"}, {"fft/c2c/{f32,f64}/8/inverse", "fft/c2r/{f32,f64}/8"});
  expect_same({"nx,kind,inverse,inplace,stride\n8,,no,FALSE,"}, {"8"});
}

TEST(SizeTable, IdsAndDirectivesMaySurroundATable) {
  expect_same({"t/{a,b}\n4x4\nacme.blur\nnx,name\n8,a/b\n[checked]\nt/{c,d}\n"},
              {"t/{a,b}", "4x4", "acme.blur", "8", "[checked]", "t/{c,d}"});
}

TEST(SizeTable, RowsWithoutAHeaderAreShapes) {
  expect_same({"64 32", "64|32", "| 64 | 32 |", "\"64x32\"", "64x32;;", "2^6;32", "# nx,ny,batch\n64,32",
               "# nx ny batch\n64x32", "#\tnx\tny\n64\t32", "{64}x32 # note, size", "64,32 # say, \"hello"},
              {"64x32"});
}

TEST(SizeTable, MistypedSizeIsNeverATitle) {
  for (const std::string line : {"5l2;512", "S12x512", "l024", "512 by 512", "4099 large prime", "n=512", "2026;;",
                                 "camera 512x512", "fft c2c f32 512", "512;512", "５１２", "#REF!;8", "512x5l2",
                                 "about 512", "64:32:16", "2025x2025 too", "camera (512x512)", "8 planes"}) {
    expect_refusals({{line + "\nnx;ny\n8;8", "1: "}});
  }
  expect_refusals({{"camera;4099\nname;nx\na;8", "1: \"camera;4099\" is neither"},
                   {"main camera;4099\nname;nx\na;8", "1: \"main camera;4099\" could be a title or a size"},
                   {"Our sizes;;\n8;8", "1: \"Our sizes;;\" is neither a case id nor a size. Start a title with #"},
                   {"Batch: 8\nnx\n8", "1: \"Batch\" is set above the header"},
                   {"Sizes\nPrecision;double\nnx;ny\n8;8", "2: \"Precision\" is set above the header"},
                   {"nx\n8\nNaN\nnx\n4", R"(3: column "nx": "NaN" is not a whole number)"},
                   {"nx,ny,note\nlost,8,the main camera\nnx\n4", R"(2: column "nx": "lost")"}});
}

TEST(SizeTable, NumberThatIsWrongOrHasTwoReadingsIsRefused) {
  const Table cells{{"1.34E+08", "may have lost digits"},
                    {"1E+06", "may have lost digits"},
                    {"5.125E+02", "is not a whole"},
                    {"512,5", "is not a whole"},
                    {"512.000", "could be 512000 or 512"},
                    {"341,333", "could be 341333 or a fraction"},
                    {"0", "is 0"},
                    {"-8", "is not a whole"},
                    {"12 34", "is not a whole"},
                    {"about 512", "is not a whole"},
                    {"512 px", "is neither"},
                    {"NaN", "is not a whole"}};
  for (const auto& [cell, cause] : cells) {
    const auto message = usage_error_of([&, text = "nx;ny\n8;8\n" + cell + ";8"] { ids_of_suite(text); });
    EXPECT_THAT(message, testing::StartsWith("s:3: column \"nx\": ")) << cell;
    EXPECT_THAT(message, testing::HasSubstr(cause)) << cell;
  }
  expect_refusals({{"size,batch\n\"512,512\",1", R"(2: column "size": "512,512" could be the length 512512)"},
                   {"nx,ny,nz\n16,384,,", "2: \"16,384\" could be the length"},
                   {"nx,ny\n1,024", R"(2: column "ny": "024" is 0 or starts with 0)"},
                   {"16,384.0", "1: \"16,384.0\" could be the length"},
                   {"1.024", "1: \"1.024\" could be 1024"}});
}

TEST(SizeTable, RowThatCouldLoseASizeIsRefused) {
  expect_refusals({{"nx,ny,note\n,,camera", "2: the row has no size"},
                   {"nx\n8\nfive hundred", R"(3: column "nx": "five hundred" is not)"},
                   {"nx\n8\n2026-03-01", R"(3: column "nx": "2026-03-01" is not)"},
                   {"nx,ny,nz\n8,,8", "2: the row has nz but no ny"},
                   {"nx,ny\n8x8,8", "2: the row has a shape where"},
                   {"nx,ny\n8,8,8", "2: \"8\" lies beyond"},
                   {";nx;ny\n64;32;16", "2: \"64\" is in column 1, which has no name"},
                   {"nx,ny,rank\n8,8,1", "2: \"1\" is not the rank of 8x8"},
                   {"nx ny batch\n65536 8", "2: \"65536 8\" has fewer cells"},
                   {"nx,ny\n8,#N/A", "2: column \"ny\": #N/A is a spreadsheet's error"},
                   {"nx;ny\n#BEZUG!;8", "2: \"#BEZUG!\" could start a comment or"},
                   {"name,nx\n#12,8", "2: \"#12\" could start a comment or be a cell"},
                   {"nx,note\n8,\"open\n", R"(2: "8,"open" has a quote that is never closed)"},
                   {"nx,note\n8,\"\n16,\"", "2: \"16,\" looks like a row"},
                   {"note,nx\n\",8\n\",16", "2: \",8\" looks like a row"},
                   {"nx,note\n8,\"a\nb\"\n\"8\"8,", R"(4: column "nx": ""8"8" is not a whole number)"},
                   {"name,nx\na,8\nb,16\nsum,64", "4: \"sum\" could name a total or a case"},
                   {"nx,ny\n8,2\n16,3\n32,4\n56,9", "5: the row is the sum"},
                   {"# nx ny batch\n# ours\n64 32 8", "3: \"64 32 8\" could be one shape, or a row"},
                   {"#\tnx\tny\n1\t64\t32", "2: \"1 64 32\" could be one shape, or a row"}});
}

TEST(SizeTable, ColumnThatMayChangeTheWorkIsRefusedByName) {
  expect_refusals({{"nx,stride\n8,2", R"(2: column "stride": "2" may change)"},
                   {"nx,btach\n8,2", R"(2: column "btach": "2" may change)"},
                   {"nx,Genauigkeit\n8,double", R"(2: column "Genauigkeit": "double" may change)"},
                   {"nx,Art\n8,real-valued", R"(2: column "Art": "real-valued" may change)"},
                   {"nx,FP precision\n8,mixed", R"(2: column "FP precision": "mixed" may change)"},
                   {"nx,enabled\n8,no", R"(2: column "enabled": "no" may change)"},
                   {"nx,precision\n8,half", R"(2: column "precision": "half" is not one of)"},
                   {"nx,type,precision\n8,z2z,single", R"(2: column "precision": "single" contradicts)"},
                   {"nx (log2),ny\n8,2", "1: \"nx (log2)\" has a unit"},
                   {"nx,ny,NX\n8,2,4", R"(1: "nx" and "NX" name the same)"},
                   {"nx,size\n8,8", R"(1: "nx" and "size" name the same)"}});
}

}  // namespace
}  // namespace gpuqual
