"""Workbooks of each kind, from rows by the name of their sheet."""

import io

import openpyxl
import xlwt
from odf import opendocument, table, text


def xlsx(sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return bytes_of(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell)
    return bytes_of(book)


def ods(sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(cells := table.TableRow())
            for value in row or [""]:
                number = {"valuetype": "float", "value": value} if type(value) is int else {}
                cells.addElement(cell := table.TableCell(**number or {"valuetype": "string"}))
                cell.addElement(text.P(text=str(value)))
    return bytes_of(book)


def bytes_of(book):
    book.save(file := io.BytesIO())
    return file.getvalue()
