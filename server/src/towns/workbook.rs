//! Sheets as xlsx.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, SheetVisible, Xlsx};
use figurines_core::tools::studio::sheets::{DATE, NUMBER, Row};
use rust_xlsxwriter::{Format, FormatAlign, Workbook};

use super::csv::restored;
use super::limits::{HEADING_ROWS, ImportLimits};
use super::zip::measured;

const MOST_SHEETS: usize = 100;
/// In characters.
const WIDTHS: [usize; 2] = [9, 60];

/// Every cell is text, filled or not, so that a spreadsheet makes no number or date of what is typed.
pub fn write(name: &str, rows: &[Row]) -> Result<Vec<u8>> {
    let text = Format::new().set_num_format("@").set_align(FormatAlign::Top);
    let (wrapped, bold) = (text.clone().set_text_wrap(), text.clone().set_bold());
    let mut book = Workbook::new();
    let sheet = book
        .add_worksheet()
        .set_name(&name[..name.floor_char_boundary(31)])?
        .set_freeze_panes(1, 1)?;
    let last = rows.first().map_or(0, Row::len).saturating_sub(1);
    for column in 0..=last {
        // The last is the stamp, which nobody reads.
        let (format, widest) =
            if column == last { (&text, WIDTHS[0]) } else { (&wrapped, WIDTHS[1]) };
        let longest = rows.iter().map(|it| it[column].chars().count()).max().unwrap_or(0);
        sheet
            .set_column_format(column as u16, format)?
            .set_column_width(column as u16, (longest + 2).clamp(WIDTHS[0], widest) as f64)?;
        for (row, nth) in rows.iter().zip(0..).filter(|it| !it.0[column].is_empty()) {
            sheet.write_string_with_format(
                nth,
                column as u16,
                &row[column],
                if nth == 0 { &bold } else { format },
            )?;
        }
    }
    Ok(book.save_to_buffer()?)
}

/// Each visible worksheet that has a heading, or else one that will be refused for the lack of it.
pub fn worksheets(
    bytes: &[u8],
    is_heading: fn(&Row) -> bool,
    limits: &mut ImportLimits,
) -> Result<Vec<Vec<Row>>> {
    measured(bytes, limits)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).context("this is not an xlsx workbook")?;
    let mut sheets = Vec::new();
    ensure!(book.sheets_metadata().len() <= MOST_SHEETS, "it may have up to {MOST_SHEETS} sheets");
    let shown = book.sheets_metadata().iter().filter(|it| it.visible == SheetVisible::Visible);
    for name in Vec::from_iter(shown.map(|it| it.name.clone())) {
        let Ok(mut cells) = book.worksheet_cells_reader(&name) else { continue };
        let mut rows = Vec::<Row>::new();
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            limits.put(
                &mut rows,
                (row as usize, column as usize),
                text(cell.get_value().clone().into()),
            )?;
        }
        drop(cells);
        let Some(top) = rows.iter().take(HEADING_ROWS).position(is_heading) else { continue };
        for merged in book.merge_cells_by_sheet_name(&name)? {
            let [(first, left), (last, right)] =
                [merged.start, merged.end].map(|it| (it.0 as usize, it.1 as usize));
            let Some(shared) = rows
                .get(first)
                .and_then(|it| it.get(left))
                .filter(|it| first > top && !it.is_empty())
                .cloned()
            else {
                continue;
            };
            ensure!(
                left == right,
                "row {} has cells that are merged across columns; unmerge them",
                first + 1
            );
            // Only the first of them holds what they all show.
            for row in first + 1..rows.len().min(last + 1) {
                limits.put(&mut rows, (row, left), shared.clone())?;
            }
        }
        sheets.push(rows);
    }
    sheets.resize(sheets.len().max(1), Vec::new());
    Ok(sheets)
}

/// What is not as it was typed says so.
fn text(cell: Data) -> String {
    match cell {
        Data::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            let minutes = (time.as_f64().fract() * 1_440.0).round() as u32;
            let clock = format!("{:02}:{:02}", minutes / 60, minutes % 60);
            if time.as_f64() <= 1.0 {
                clock
            } else {
                format!("{DATE}{year}-{month:02}-{day:02} {clock}")
            }
        }
        Data::DateTimeIso(moment) => format!("{DATE}{moment}"),
        Data::Float(number) if number.fract() != 0.0 || number.abs() >= 1e15 => {
            format!("{NUMBER}{number}")
        }
        other => restored(&other.to_string()),
    }
}
